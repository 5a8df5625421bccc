// Times EnTT 3.16 on the work of the bench cases of the same names, on one thread.
//
//	c++ -std=c++20 -O3 -march=native -DNDEBUG -I PREFIX/include -o entt bench/peers/entt.cpp
//	./entt CASE...
//
// It prints a name and a median in nanoseconds on each line, in the units of
// the Go case. Storages are looked up once and ranges are used where there are
// any. A wrong result ends the program with an error.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <entt/entity/registry.hpp>
#include <functional>
#include <map>
#include <string>
#include <vector>

// EnTT's own 32-bit entity stops one short of 2^20. This one is no larger.
enum class Entity : std::uint32_t {};

struct EntityBits {
	using value_type = Entity;
	using entity_type = std::uint32_t;
	using version_type = std::uint16_t;
	static constexpr entity_type entity_mask = 0x1FFFFF, version_mask = 0x7FF;
};

template <> struct entt::entt_traits<Entity> : entt::basic_entt_traits<EntityBits> {
	static constexpr std::size_t page_size = ENTT_SPARSE_PAGE;
};

namespace {

using Registry = entt::basic_registry<Entity>;
using Entities = std::vector<Entity>;
using Action = std::function<void()>;

struct Position { double x, y; };
struct Velocity { double x, y; };

constexpr int rows16K = 1 << 14, rows1M = 1 << 20;
constexpr Velocity drift{1, 2};
const std::map<std::string, int> rowCounts{{"16K", rows16K}, {"1M", rows1M}};

void check(bool ok, const char *what) {
	if (!ok) {
		std::fprintf(stderr, "entt: wrong %s\n", what);
		std::exit(1);
	}
}

// measure prints the median time of run, divided by per. reset is not timed.
void measure(const std::string &name, int per, const Action &run, const Action &reset = [] {}) {
	using Clock = std::chrono::steady_clock;
	constexpr std::size_t warmUps = 2, minRounds = 7;
	std::vector<double> ns;
	for (auto end = Clock::now() + std::chrono::milliseconds(200); ns.size() < warmUps + minRounds || Clock::now() < end;) {
		reset();
		auto start = Clock::now();
		run();
		ns.push_back(std::chrono::duration<double, std::nano>(Clock::now() - start).count());
	}
	std::sort(ns.begin() + warmUps, ns.end());
	std::printf("%s %.6g\n", name.c_str(), ns[(warmUps + ns.size()) / 2] / per);
}

// shuffle gives the order of its namesake in bench/movers.go, from SplitMix64.
void shuffle(Entities &s) {
	std::uint64_t state = 1;
	for (std::size_t i = s.size() - 1; i > 0; i--) {
		std::uint64_t z = state += 0x9e3779b97f4a7c15;
		z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
		z = (z ^ z >> 27) * 0x94d049bb133111eb;
		std::swap(s[i], s[(z ^ z >> 31) % (i + 1)]);
	}
}

template <class... T> void spawn(Registry &r, Entities &list, const T &...values) {
	r.create(list.begin(), list.end());
	(r.insert<T>(list.begin(), list.end(), values), ...);
}

void checkDrift(Registry &r, std::size_t n) {
	auto &vel = r.storage<Velocity>();
	check(vel.size() == n && std::all_of(vel.begin(), vel.end(), [](auto v) { return v.x == 1 && v.y == 2; }), "velocities");
}

// An owning group is EnTT's quickest way over two components.
void iterate() {
	for (auto &[name, n] : rowCounts) {
		Registry r;
		Entities list(n);
		auto group = r.group<Position, Velocity>();
		spawn(r, list, Position{}, drift);
		double passes = 0;
		measure("iterate/each2-" + name, n, [&] {
			group.each([](Position &p, const Velocity &v) { p.x += v.x, p.y += v.y; });
			passes++;
		});
		for (auto &p : r.storage<Position>()) check(p.x == passes && p.y == 2 * passes, "positions");
	}
}

void randomAccess() {
	for (auto &[name, n] : rowCounts) {
		Registry r;
		Entities list(n);
		spawn(r, list, Position{}, drift);
		auto &pos = r.storage<Position>();
		for (int i = 0; i < n; i++) pos.get(list[i]).x = i;
		shuffle(list);
		double total = 0;
		measure("random-access/" + name, n, [&] {
			double sum = 0;
			for (Entity e : list) sum += pos.get(e).x;
			total = sum;
		});
		check(total == n * (n - 1.0) / 2, "sum");
	}
}

// An Adder gives velocities to 1M entities that have a position.
struct Adder {
	Registry r;
	Entities list = Entities(rows1M);
	Registry::storage_for_type<Velocity> &vel = r.storage<Velocity>();

	Adder() { spawn(r, list, Position{}); }

	void time(const std::string &name, const Action &add) {
		measure(name, 1, add, [&] { vel.clear(); });
		checkDrift(r, list.size());
	}

	void timeList(const std::string &name) {
		time(name, [&] { vel.insert(list.begin(), list.end(), drift); });
	}
};

void addQuery() {
	Adder a;
	auto view = a.r.view<Position>();
	a.time("add-query", [&] { a.vel.insert(view.begin(), view.end(), drift); });
}

void addList() {
	Adder a;
	a.timeList("add-list");
	std::vector<Velocity> values(rows1M, drift);
	a.time("add-list/distinct-values", [&] { a.vel.insert(a.list.begin(), a.list.end(), values.begin()); });
	Entities tenth;
	for (int i = 0; i < rows1M; i += 10) tenth.push_back(a.list[i]);
	shuffle(a.list);
	a.timeList("add-list/shuffled");
	a.list = tenth;
	a.timeList("add-list/every-tenth");
}

void addEach() {
	Adder a;
	a.time("add-each", [&] {
		for (Entity e : a.list) a.vel.emplace(e, drift);
	});
}

void spawnOrDestroy(bool timeSpawn) {
	Registry r;
	Entities list(rows1M);
	Action create = [&] { spawn(r, list, Position{3, 4}, drift); };
	Action destroy = [&] { r.destroy(list.begin(), list.end()); };
	if (timeSpawn) {
		create();
		measure("spawn", 1, create, destroy);
	} else {
		measure("destroy", 1, destroy, create);
	}
	checkDrift(r, timeSpawn ? rows1M : 0);
}

struct Handle { Entity weapon; };
struct Damage { std::int32_t points; };
struct World { std::array<float, 16> m; };
struct Parent { Entity character; };
struct Local { std::array<float, 16> m; };

// EnTT has no prefabs: a copy is made component by component.
void weaponSwap() {
	Registry r;
	auto &handles = r.storage<Handle>();
	auto &damages = r.storage<Damage>();
	auto &worlds = r.storage<World>();
	auto &parents = r.storage<Parent>();
	auto &locals = r.storage<Local>();
	const Local grip{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
	Entities prefab(1), characters(4096);
	spawn(r, prefab, Damage{7}, World{});
	spawn(r, characters, Handle{});
	for (auto &handle : handles) handle.weapon = r.create();
	measure("weapon-swap", 1, [&] {
		for (auto [character, handle] : handles.each()) {
			r.destroy(handle.weapon);
			Entity weapon = handle.weapon = r.create();
			damages.emplace(weapon, damages.get(prefab[0]));
			worlds.emplace(weapon, worlds.get(prefab[0]));
			parents.emplace(weapon, character);
			locals.emplace(weapon, grip);
		}
	});
	check(parents.size() == characters.size(), "number of weapons");
	for (auto [character, handle] : handles.each()) {
		check(parents.get(handle.weapon).character == character && damages.get(handle.weapon).points == 7, "weapon");
	}
}

} // namespace

int main(int argc, char **argv) {
	const std::map<std::string, Action> cases{
		{"iterate", iterate},
		{"random-access", randomAccess},
		{"add-query", addQuery},
		{"add-list", addList},
		{"add-each", addEach},
		{"spawn", [] { spawnOrDestroy(true); }},
		{"destroy", [] { spawnOrDestroy(false); }},
		{"weapon-swap", weaponSwap},
	};
	for (int i = 1; i < argc; i++) {
		auto found = cases.find(argv[i]);
		if (found == cases.end()) {
			std::fprintf(stderr, "entt: no case is named %s; the cases are:", argv[i]);
			for (auto &known : cases) std::fprintf(stderr, " %s", known.first.c_str());
			std::fputc('\n', stderr);
			return 2;
		}
		found->second();
	}
}
