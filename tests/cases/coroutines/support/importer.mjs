export { value } from "./slow.mjs";
export const createdBy = "importer";
console.log("importer");
