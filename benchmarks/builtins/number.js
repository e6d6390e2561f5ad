import { time } from "./timer.mjs";

time("String of an integer", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += String(i * 7919).length;
  return sum;
});

time("String of a fraction", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += String(i / 7).length;
  return sum;
});

time("toString(16)", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += (i * 7919).toString(16).length;
  return sum;
});

time("toFixed", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += (i / 7).toFixed(2).length;
  return sum;
});

time("toPrecision", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += (i / 7).toPrecision(6).length;
  return sum;
});

time("toExponential", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += (i / 7).toExponential(4).length;
  return sum;
});

time("parseInt", (n) => {
  const texts = Array.from({ length: n }, (_, i) => `${i * 7919}px`);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += parseInt(texts[i], 10);
    return sum;
  };
});

time("parseFloat", (n) => {
  const texts = Array.from({ length: n }, (_, i) => `${i / 7}`);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += parseFloat(texts[i]);
    return sum;
  };
});

time("Number of a string", (n) => {
  const texts = Array.from({ length: n }, (_, i) => `${i}.25`);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Number(texts[i]);
    return sum;
  };
});

time("isInteger and isFinite", (n) => {
  const values = Array.from({ length: n }, (_, i) => 360 / (i % 50));
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Number.isInteger(values[i]) + Number.isFinite(values[i]);
    return sum;
  };
});
