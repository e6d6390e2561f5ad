// error at line 3: escape
function Point() {
  return new.t\u0061rget;
}
