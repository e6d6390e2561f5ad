import { time } from "./timer.mjs";

const HOUR = 3600000;
const makeDates = (n) => Array.from({ length: n }, (_, i) => new Date(1.6e12 + i * 7 * HOUR));
const sum = (items, getNumber) => items.reduce((total, item) => total + getNumber(item), 0);

time("construct and read fields", (n) => () => {
  let total = 0;
  for (let i = 0; i < n; i++) {
    const date = new Date(1.6e12 + i * HOUR);
    total += date.getFullYear() + date.getMonth() + date.getDate() + date.getHours();
  }
  return total;
});

time("read fields again", (n) => {
  const dates = makeDates(n);
  return () => sum(dates, (date) => date.getFullYear() + date.getMonth() + date.getDate());
});

time("construct from fields", (n) => () => {
  let total = 0;
  for (let i = 0; i < n; i++) total += new Date(2000 + (i % 30), i % 12, i % 28, 3).getDay();
  return total;
});

time("setDate", (n) => () => {
  const date = new Date(0);
  for (let i = 0; i < n; i++) date.setDate(date.getDate() + 1);
  return date.getTime();
});

time("toISOString", (n) => {
  const dates = makeDates(n);
  return () => sum(dates, (date) => date.toISOString().length);
});

time("toString", (n) => {
  const dates = makeDates(n);
  return () => sum(dates, (date) => date.toString().length);
});

time("parse ISO", (n) => {
  const texts = makeDates(n).map((date) => date.toISOString());
  return () => sum(texts, (text) => Date.parse(text) % 1e9);
});

time("parse free-form", (n) => {
  const texts = makeDates(n).map((date) => date.toUTCString());
  return () => sum(texts, (text) => Date.parse(text) % 1e9);
});
