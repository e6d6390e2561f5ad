// error at line 3: unterminated group
function isNeverCalled(text) {
  return /(a|b/.test(text);
}
