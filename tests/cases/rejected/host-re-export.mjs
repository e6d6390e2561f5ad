// error at line 2: re-exported
export { read_sensor } from "jsvm:host";
