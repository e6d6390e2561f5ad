var __exportStar = function (from, to) { for (var key in from) to[key] = from[key]; };
Object.defineProperty(exports, "__esModule", { value: true });
exports.own = 1;
exports["compu" + "ted"] = 2;
__exportStar(require("./umd.cjs"), exports);
__exportStar(require("./literal.cjs"), exports);
