// error at line 2: fixed number of doubles
import { read_sensor } from "jsvm:host";
export { read_sensor };
