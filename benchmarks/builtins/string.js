import { time } from "./timer.mjs";

const textOf = (n) => "The quick brown fox, ".repeat(n / 20).slice(0, n);
const wordsOf = (n) => Array.from({ length: n }, (_, i) => `word${(i * 7919) % n}`);

time("+=", (n) => () => {
  let text = "";
  for (let i = 0; i < n; i++) text += i & 1 ? "ab" : "c";
  return text.charCodeAt(n);
});

time("+= at the front", (n) => () => {
  let text = "";
  for (let i = 0; i < n; i++) text = (i & 1 ? "ab" : "c") + text;
  return text.charCodeAt(n);
});

time("+= and read the end", (n) => () => {
  let text = "a";
  for (let i = 0; i < n; i++) text += text.endsWith("a") ? "b" : "a";
  return text.charCodeAt(n);
});

time("template", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += `item ${i} of ${n}`.charCodeAt(5);
  return sum;
});

time("charCodeAt", (n) => {
  const text = textOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += text.charCodeAt(i);
    return sum;
  };
});

time("index and compare", (n) => {
  const text = textOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) {
      if (text[i] === " ") sum++;
    }
    return sum;
  };
});

time("codePointAt, two-byte", (n) => {
  const text = "αβ😀".repeat(n / 4);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += text.codePointAt(i);
    return sum;
  };
});

time("fromCharCode", (n) => () => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += String.fromCharCode(97 + (i % 26), 98).charCodeAt(0);
  return sum;
});

time("slice", (n) => {
  const text = textOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += text.slice(i, i + 8).charCodeAt(0);
    return sum;
  };
});

time("slice off the front", (n) => {
  const text = textOf(n);
  return () => {
    let sum = 0;
    for (let rest = text; rest !== ""; rest = rest.slice(1)) sum += rest.charCodeAt(0);
    return sum;
  };
});

time("indexOf a character", (n) => {
  const text = textOf(n) + "!";
  return () => text.indexOf("!");
});

time("indexOf a word", (n) => {
  const text = textOf(n) + "quick red";
  return () => text.indexOf("quick red");
});

time("indexOf a near miss", (n) => {
  const text = "a".repeat(n);
  const pattern = "a".repeat(n / 10) + "b";
  return () => text.indexOf(pattern);
});

time("startsWith and includes", (n) => {
  const words = wordsOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += words[i].startsWith("word1") + words[i].includes("99");
    return sum;
  };
});

time("split and join", (n) => {
  const text = textOf(n);
  return () => text.split(" ").join("-").charCodeAt(3);
});

time("replaceAll", (n) => {
  const text = textOf(n);
  return () => text.replaceAll("fox", "badger").charCodeAt(n);
});

time("toUpperCase and toLowerCase", (n) => {
  const text = textOf(n);
  return () => text.toUpperCase().charCodeAt(1) + text.toLowerCase().charCodeAt(0);
});

time("padStart and trim", (n) => {
  const words = wordsOf(n);
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += words[i].padStart(12).trim().length;
    return sum;
  };
});

time("repeat", (n) => () => "ab".repeat(n).charCodeAt(n));

time("=== and <", (n) => {
  const words = wordsOf(n);
  const others = wordsOf(n).reverse();
  return () => {
    let sum = 0;
    for (let i = 0; i < n; i++) sum += (words[i] === others[i]) + (words[i] < others[i]);
    return sum;
  };
});

time("encodeURIComponent and back", (n) => {
  const text = textOf(n);
  return () => decodeURIComponent(encodeURIComponent(text)).length;
});
