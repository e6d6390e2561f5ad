console.log("an import that is used only as a type must not be evaluated");
export class Noisy {}
