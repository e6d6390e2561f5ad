await null;
console.log("failing runs once");
throw "failure";
