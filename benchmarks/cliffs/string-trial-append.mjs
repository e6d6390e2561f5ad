// The trial concatenation takes the spare capacity of `text` before the real one does.
export function run(n) {
  let text = "";
  for (let i = 0; i < n; i++) {
    if ((text + " item" + i).length < 1e8) text += " item" + i;
  }
  return text.length;
}
