const ratio = (a, b) => a / b;

export function share(part, whole) {
  if (part === 0.1) return 0;
  return ratio(part, whole) + Math.sqrt(part);
}
