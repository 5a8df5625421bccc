// Keyboard shortcuts. Each only presses or focuses something that Tab can reach too.

/** @param {Element | null | undefined} element */
function press(element) {
	element?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}

/** @param {Element | null | undefined} element */
function focus(element) {
	if (element instanceof HTMLElement || element instanceof SVGElement) element.focus();
}

/** Moves on from the row that has the focus, or else from the chosen one. @param {number} by */
function moveRow(by) {
	const rows = [...document.querySelectorAll("[data-row]")];
	const from = [document.activeElement, document.querySelector("[data-row][aria-current]")].find((row) => row && rows.includes(row));
	focus(rows[from ? rows.indexOf(from) + by : 0]);
}

/** What has been typed since "/", while the search box is still to come. @type {string | undefined} */
let ahead;

/** The page that is drawn may be one that the address has just left. */
const searchBox = () => [...document.querySelectorAll("input[type=search]")].find((box) => box.closest("main > *")?.id === location.hash.slice(1).split("?")[0]);

/** Begins a search: on this page if it has a search box, and otherwise of the entities. */
function search() {
	ahead = "";
	if (searchBox()) enterSearch();
	else if (!location.hash.startsWith("#entities")) location.hash = "entities";
}

/** Call it whenever a page has been drawn. If a search has begun, its box gets the focus and the keys typed so far. */
export function enterSearch() {
	const [box, typed] = [searchBox(), ahead];
	ahead = undefined;
	if (typed === undefined || !(box instanceof HTMLInputElement)) return;
	box.focus();
	box.select();
	if (typed === "") return;
	box.value = typed;
	box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @type {Map<string, () => void>} */
const shortcuts = new Map([
	["j", () => moveRow(1)],
	["k", () => moveRow(-1)],
	["arrowleft", () => press(document.querySelector("a[rel=prev][href]"))],
	["arrowright", () => press(document.querySelector("a[rel=next][href]"))],
	["/", search],
	["p", () => press(document.querySelector("#pause:enabled"))],
	["s", () => press(document.querySelector("#step:enabled"))],
]);

/** @param {KeyboardEvent} event */
export function handleKey(event) {
	const { key, target } = event;
	if (event.ctrlKey || event.metaKey || event.altKey) return;
	if (key === "Escape") ahead = undefined;
	if (ahead !== undefined && (key.length === 1 || key === "Backspace")) {
		ahead = key === "Backspace" ? ahead.slice(0, -1) : ahead + key;
	} else if (target instanceof HTMLInputElement) {
		if (key === "Escape") target.blur();
		else if (target.type === "search" && (key === "Enter" || key === "ArrowDown")) focus(document.querySelector("[data-row]"));
		else return;
	} else if (/^[1-9]$/.test(key)) {
		press(document.querySelectorAll("nav a")[Number(key) - 1]);
	} else {
		const shortcut = shortcuts.get(key.toLowerCase());
		if (!shortcut) return;
		shortcut();
	}
	event.preventDefault();
}
