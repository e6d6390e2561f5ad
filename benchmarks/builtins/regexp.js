// Patterns that are known at compile time.
import { timePatterns } from "./regexp-cases.mjs";

timePatterns((literal) => literal);
