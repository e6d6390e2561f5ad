import { time } from "./timer.mjs";

const valuesOf = (n) => Float64Array.from({ length: n }, (_, i) => 0.01 + ((i * 7919) % 1000) / 97);

time("floor, ceil and trunc", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.floor(x[i]) + Math.ceil(x[i]) + Math.trunc(-x[i]);
    return sum;
  };
});

time("round and fround", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.round(x[i]) + Math.fround(x[i]);
    return sum;
  };
});

time("abs and sign", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.abs(x[i] - 5) + Math.sign(x[i] - 3);
    return sum;
  };
});

time("min and max", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.min(Math.max(x[i], 2), 8);
    return sum;
  };
});

time("max of a spread", (n) => {
  const items = Array.from(valuesOf(n));
  return () => Math.max(...items);
});

time("imul and clz32", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.clz32(Math.imul(x[i], i));
    return sum;
  };
});

time("sqrt", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.sqrt(x[i]);
    return sum;
  };
});

time("% of fractions", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += (x[i] * 1000) % 6.25;
    return sum;
  };
});

time("cbrt", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.cbrt(x[i]);
    return sum;
  };
});

time("hypot", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.hypot(x[i], 3);
    return sum;
  };
});

time("pow", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += x[i] ** 2.4;
    return Math.round(sum);
  };
});

time("exp and log", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.exp(-x[i]) + Math.log(x[i]);
    return sum;
  };
});

time("sin and cos", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.sin(x[i]) + Math.cos(x[i]);
    return sum;
  };
});

time("tanh and atan2", (n) => {
  const x = valuesOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += Math.tanh(x[i]) + Math.atan2(x[i], 2);
    return sum;
  };
});

time("random", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    if (Math.random() < 1) sum++;
  }
  return sum;
});
