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

/** Focuses the search box, on its own page once that has come. */
function search(tries = 250) {
	const box = document.querySelector("input[type=search]");
	if (box instanceof HTMLInputElement) {
		box.focus();
		if (ahead) {
			box.value = ahead;
			box.dispatchEvent(new Event("input", { bubbles: true }));
		}
	}
	ahead = box || tries === 0 ? undefined : ahead ?? "";
	if (ahead === undefined) return;
	if (!location.hash.startsWith("#entities")) location.hash = "entities";
	setTimeout(search, 20, tries - 1);
}

/** @type {Map<string, () => void>} */
const shortcuts = new Map([
	["j", () => moveRow(1)],
	["k", () => moveRow(-1)],
	["arrowleft", () => press(document.querySelector("a[rel=prev][href]"))],
	["arrowright", () => press(document.querySelector("a[rel=next][href]"))],
	["/", () => search()],
	["p", () => press(document.querySelector("#pause:enabled"))],
	["s", () => press(document.querySelector("#step:enabled"))],
]);

/** @param {KeyboardEvent} event */
export function handleKey(event) {
	const { key, target } = event;
	if (event.ctrlKey || event.metaKey || event.altKey) return;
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
