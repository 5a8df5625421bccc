// Keeps the chosen page live. All that a page shows follows from the address
// and the API, so links, the back button and reloading just work.

import { abandonReads, get, Refusal, send } from "./api.js";
import { archetypes } from "./archetypes.js";
import { diff } from "./diff.js";
import { drafts, h, show } from "./dom.js";
import { entities } from "./entities.js";
import { events } from "./events.js";
import { alarm, failures } from "./failures.js";
import { findings } from "./findings.js";
import { graph } from "./graph.js";
import { indexes } from "./indexes.js";
import { enterSearch, handleKey } from "./keys.js";
import { cycleSort } from "./order.js";
import { count, href, plural, sentence } from "./parts.js";
import { systems } from "./systems.js";
import { timeline } from "./timeline.js";

/** @import {Status} from "./api.js" */

/** @type {Map<string, import("./parts.js").Page>} */
const pages = new Map(Object.entries({ timeline, graph, systems, archetypes, entities, events, findings, indexes, diff }));

const interval = 500; // milliseconds between looks at the world
const patience = 2500; // longer than a program that runs takes to say that it is idle

let latest = 0; // counts refreshes, so that a slow answer cannot replace a newer one
let timer = 0;
let noticeTimer = 0;
let started = ""; // tells one run of the program from the next

function route() {
	const [name, query] = location.hash.slice(1).split("?");
	return { name: pages.has(name) ? name : "timeline", params: new URLSearchParams(query) };
}

async function refresh() {
	const mine = ++latest;
	const { name, params } = route();
	const address = location.hash;
	const stale = () => mine !== latest || address !== location.hash;
	clearTimeout(timer);
	abandonReads();
	show("nav", [...pages.keys()].map((page) => h("a", { href: href(page), "aria-current": page === name && "page" }, page)));
	try {
		const status = await pulse();
		if (status.state === "idle") throw new Refusal(503, "idle");
		if (restarted(status)) location.replace(href(name, { q: params.get("q") ?? "", name: params.get("name") ?? "" }));
		const [content, errors] = await patiently(Promise.all([pages.get(name)?.(params, status), get("errors")]));
		if (stale()) return;
		showControls(status);
		show("#banner");
		show("#failures", failures(errors));
		show("#alarm", alarm(errors));
		if (!document.getElementById(name)) scrollTo(0, 0);
		show("main", h("div", { "data-key": name, id: name }, h("h1", {}, name), ...(content ?? [])));
		enterSearch();
	} catch (error) {
		if (stale()) return;
		showTrouble(error);
		if (!document.getElementById(name)) show("main");
	}
	if (!document.hidden) timer = setTimeout(refresh, interval);
}

/** Asks for the status, which a program that runs always gives in time. */
async function pulse() {
	const silence = setTimeout(showStopped, patience);
	try {
		return await get("status");
	} finally {
		clearTimeout(silence);
	}
}

/**
 * Takes the program's pulse until the answers have come, to tell long work from a stop.
 * @template {unknown[]} T
 * @param {Promise<T>} answers
 */
async function patiently(answers) {
	while (!(await Promise.race([answers, new Promise((resolve) => setTimeout(resolve, interval))]))) await pulse();
	return answers;
}

/** After a restart, the numbers of frames, jobs and entities mean other things. @param {Status} status */
function restarted(status) {
	const before = started;
	started = status.started;
	return before !== "" && before !== started;
}

function showStopped() {
	showControls("stopped");
	show("#banner", "The program has stopped answering, as at a breakpoint. This page goes on when it does.");
}

/** @param {string} text */
function notify(text) {
	show("#notice", text);
	clearTimeout(noticeTimer);
	noticeTimer = setTimeout(() => show("#notice"), 5000);
}

/** @param {unknown} error */
const unanswered = (error) => error instanceof TypeError && /fetch|load/i.test(error.message);

/** @param {unknown} error */
function showTrouble(error) {
	if (unanswered(error)) {
		showControls("offline");
		show("#banner", "The program does not answer. It may have ended; this page keeps trying.");
	} else if (error instanceof Refusal && error.status === 503) {
		showControls("idle");
		show("#banner", "The world is not updating. It can be read only when Update is called; this page keeps trying.");
	} else if (error instanceof Refusal) {
		show("#banner", error.message);
	} else {
		reportError(error);
	}
}

/** @param {Status | "idle" | "offline" | "stopped"} status */
function showControls(status) {
	const live = typeof status === "string" ? undefined : status;
	const state = live?.state ?? String(status);
	const [action, label] = state === "paused" ? ["resume", "Resume"] : ["pause", "Pause"];
	show("#controls",
		h("span", { class: `state ${state}` }, state),
		h("span", { class: "levels", role: "group", "aria-label": "What is recorded" }, ["off", "timing", "full"].map((level) =>
			h("button", { "data-level": level, "aria-pressed": String(live?.level === level), disabled: !live }, level))),
		h("button", { id: "pause", "data-post": action, "aria-keyshortcuts": "P", disabled: !live }, label),
		h("button", { id: "step", "data-post": "step", "aria-keyshortcuts": "S", disabled: !live }, "Step"));
	if (live) show("#world", `tick ${count(live.tick)} · ${plural(live.entities, "entity", "entities")} · ${plural(live.workers, "worker")}`);
}

document.addEventListener("click", ({ target }) => {
	const { post, level, table, column } = target instanceof HTMLElement ? target.dataset : /** @type {DOMStringMap} */ ({});
	const details = target instanceof Element && target.closest("[data-row], .details a")?.closest(".split")?.querySelector(".details");
	if (details instanceof HTMLElement) openDetails(details);
	if (target instanceof Element && target.matches("#alarm button")) scrollTo(0, 0);
	if (table && column) {
		cycleSort(table, Number(column));
		refresh();
	}
	if (post) command("POST", post);
	if (level) command("PUT", "level", level);
});

/** Shows details from their top, whether they stick beside their list or come below it. @param {HTMLElement} details */
function openDetails(details) {
	details.focus({ preventScroll: true });
	details.scrollTop = 0;
	if (getComputedStyle(details).position !== "sticky") details.scrollIntoView();
}

/** Sends what a button asks for. A refusal stands until the next command or page. @param {Parameters<typeof send>} request */
function command(...request) {
	show("#refusal");
	send(...request).then(refresh, (error) => {
		if (error instanceof Refusal && error.status !== 503) show("#refusal", sentence(error.message));
		else showTrouble(error);
	});
}

document.addEventListener("input", ({ target }) => {
	if (!(target instanceof HTMLInputElement)) return;
	target.setCustomValidity("");
	if (target.type === "search") location.replace(href(route().name, { q: target.value }));
	else drafts.add(target);
});

// Until one is chosen, the details are those of whichever entity comes first. That must not change during an edit.
document.addEventListener("focusin", ({ target }) => {
	const id = target instanceof HTMLInputElement && target.closest("#entity")?.getAttribute("data-key");
	const { name, params } = route();
	if (id && name === "entities" && !params.get("id")) location.replace(href(name, { ...Object.fromEntries(params), id }));
});

document.addEventListener("submit", (event) => {
	event.preventDefault();
	const input = event.target instanceof HTMLFormElement && event.target.querySelector("input");
	if (!input || !input.dataset.put) return;
	edit(input, input.dataset.put).then(refresh, (error) => {
		input.setCustomValidity(unanswered(error) ? "The program does not answer. Press Enter to try again." : error.message);
		input.reportValidity();
	});
});

/** @param {HTMLInputElement} input @param {string} component */
async function edit(input, component) {
	const text = input.value;
	show("#notice");
	await send("PUT", component, { path: input.dataset.path, value: "quoted" in input.dataset ? JSON.parse(text) : text });
	if (input.value === text) drafts.delete(input);
	notify(`✓ ${input.ariaLabel?.trim()} was set to ${text}`);
}

document.addEventListener("keydown", handleKey);
document.addEventListener("visibilitychange", refresh);
window.addEventListener("hashchange", () => {
	show("#refusal");
	refresh();
});
refresh();
