// The same patterns, compiled at run time.
import { timePatterns } from "./regexp-cases.mjs";

timePatterns((literal) => new RegExp(literal.source, literal.flags));
