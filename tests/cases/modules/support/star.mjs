export * from "./tsc-index.cjs";
export const isMain = import.meta.main;
