console.log("sibling");
queueMicrotask(() => console.log("job of sibling"));
