import { member } from "./cycle-member.mjs";
export const inCycle = member + 1;
console.log("cycle root");
