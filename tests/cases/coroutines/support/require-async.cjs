module.exports = () => {
  try {
    require("./failing.mjs");
  } catch (error) {
    return error.code;
  }
};
