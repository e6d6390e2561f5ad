import { time } from "./timer.mjs";

class RangeFault extends RangeError {
  constructor(value) {
    super(`${value} is out of range`);
    this.value = value;
  }
}

function checked(value, limit) {
  if (value >= limit) throw new RangeFault(value);
  return value;
}

function descend(depth, error) {
  if (depth === 0) throw error;
  return descend(depth - 1, error) + 1;
}

time("try without a throw", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    try {
      sum += checked(i, n);
    } catch (error) {
      sum -= error.value;
    }
  }
  return sum;
});

time("throw a number", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    try {
      if (i & 1) throw i;
    } catch (error) {
      sum += error;
    }
  }
  return sum;
});

time("throw a subclass of Error", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    try {
      sum += checked(i, 0);
    } catch (error) {
      if (error instanceof RangeError) sum += error.value;
    }
  }
  return sum;
});

time("throw through ten frames", (n) => {
  const fault = new Error("deep");
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      try {
        sum += descend(10, fault);
      } catch (error) {
        sum += error.message.length;
      }
    }
    return sum;
  };
});

time("throw from a built-in", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    try {
      sum += JSON.parse("{").length;
    } catch (error) {
      sum += error.name.length;
    }
  }
  return sum;
});

time("new Error", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Error("message").message.length;
  return sum;
});

time("finally", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    try {
      if (i & 1) continue;
      sum += checked(i, n);
    } finally {
      sum++;
    }
  }
  return sum;
});
