import { serve } from "../../../shared/javascript/serve.js";
import { DRIVER } from "./driver.js";

await serve(DRIVER);
