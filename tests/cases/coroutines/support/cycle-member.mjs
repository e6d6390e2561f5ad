import "./cycle-root.mjs";
export const member = await 5;
console.log("cycle member");
