// The errors that Update has returned, which stand above every page.

import { h } from "./dom.js";
import { count, dim, note, panel, plural } from "./parts.js";

/** @param {import("./api.js").Failures} failures */
export const failures = ({ latest, dropped }) => latest.length > 0 &&
	panel("Errors from Update", h("button", { "data-post": "dismiss" }, "Dismiss"),
		h("ul", { class: "items" }, latest.map((failure) => h("li", {},
			h("code", {}, failure.message), dim(` ${plural(failure.count, "time")}, last at tick ${count(failure.tick)}`)))),
		dropped > 0 && note(`${plural(dropped, "earlier error")} not shown.`));

/** Stays in view when the errors have scrolled out of it, and leads to them. @param {import("./api.js").Failures} failures */
export const alarm = ({ latest }) => latest.length > 0 && h("button", {}, `${plural(latest.length, "error")} from Update ↑`);
