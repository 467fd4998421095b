export * from "../../../shared/javascript/content.js";
