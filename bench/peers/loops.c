// The loops of ../internal/loops in C, for the case "vector", which compiles and runs this.
//
// The argument names a loop. Standard input has a count of arrays, then each one's
// size and bytes, then requests: so many runs, each from those bytes. The reply is
// their nanoseconds and digest. A request for 0 makes one run, and gets the arrays too.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { rows = 1 << 14, chunk = 256, map_side = 64 };

typedef struct { double x, y; } vec2d;
typedef struct { float x, y; } vec2;
typedef struct { float x, y, z; } vec3;
typedef struct { float x, y, z, w; } quat;
typedef struct { int32_t hp, max, status; } health;
typedef struct { int32_t attack, defence; } hit;
typedef struct { float left; uint16_t blinks; uint8_t kind; bool visible; } life;
typedef struct { int32_t count, price; } stock;

// As in Go, a loop is a function that does not know its count or its step.
#define LOOP __attribute__((noinline))

LOOP void integrate(int n, vec2d *restrict pos, const vec2d *restrict vel, double dt) {
	for (int i = 0; i < n; i++) {
		pos[i].x += vel[i].x * dt;
		pos[i].y += vel[i].y * dt;
	}
}

LOOP void bounce(int n, vec2 *restrict pos, vec2 *restrict vel, float dt) {
	for (int i = 0; i < n; i++) {
		vec2 p = pos[i], v = vel[i];
		v.y += 9.8f * dt;
		p.x += v.x * dt;
		p.y += v.y * dt;
		if (p.x < 0) p.x = 0, v.x = -v.x;
		else if (p.x > 100) p.x = 100, v.x = -v.x;
		if (p.y < 0) p.y = 0, v.y = -v.y;
		else if (p.y > 100) p.y = 100, v.y = -v.y;
		pos[i].x = p.x, pos[i].y = p.y, vel[i].x = v.x, vel[i].y = v.y;
	}
}

LOOP void steer(int n, vec3 *restrict pos, vec3 *restrict vel, const vec3 *restrict goal, float dt) {
	for (int i = 0; i < n; i++) {
		float x = vel[i].x, y = vel[i].y, z = vel[i].z;
		float dx = goal[i].x - pos[i].x, dy = goal[i].y - pos[i].y, dz = goal[i].z - pos[i].z;
		float far = sqrtf(dx * dx + dy * dy + dz * dz);
		if (far > 20) {
			float k = 30 * dt / far;
			x += dx * k, y += dy * k, z += dz * k;
		}
		float fast = x * x + y * y + z * z;
		if (fast > 400) {
			float k = 20 / sqrtf(fast);
			x *= k, y *= k, z *= k;
		}
		vel[i].x = x, vel[i].y = y, vel[i].z = z;
		pos[i].x += x * dt, pos[i].y += y * dt, pos[i].z += z * dt;
	}
}

LOOP void damage(int n, health *restrict h, const hit *restrict hits) {
	for (int i = 0; i < n; i++) {
		int32_t hp = h[i].hp, max = h[i].max, status = h[i].status, total = hits[i].attack - hits[i].defence;
		if (hp > 0 && total > 0) hp -= total;
		if (hp <= 0 && status != 1) hp = 0, status = 1;
		else if (status == 1) hp = max, status = 2;
		else status = 0;
		h[i].hp = hp, h[i].status = status;
	}
}

LOOP void attract(int n, const vec3 *restrict pos, vec3 *restrict vel, int count, const vec3 *restrict wells, float dt) {
	for (int i = 0; i < n; i++) {
		float x = 0, y = 0, z = 0;
		for (int j = 0; j < count; j++) {
			float dx = wells[j].x - pos[i].x, dy = wells[j].y - pos[i].y, dz = wells[j].z - pos[i].z;
			float s = dx * dx + dy * dy + dz * dz + 1;
			float k = 1 / (s * sqrtf(s));
			x += dx * k, y += dy * k, z += dz * k;
		}
		vel[i].x += x * dt, vel[i].y += y * dt, vel[i].z += z * dt;
	}
}

LOOP int expire(int n, life *restrict lives, const uint64_t *restrict on, float dt, int32_t *restrict dead) {
	int count = 0;
	for (int i = 0; i < n; i++) {
		if (!(on[i / 64] >> i % 64 & 1)) continue;
		life *l = &lives[i];
		l->left -= dt * (float)(l->kind % 3 + 1);
		if (l->left < 0.5f) {
			l->blinks++;
			l->visible = l->blinks % 10 < 5;
		}
		if (l->left <= 0) dead[count++] = i;
	}
	return count;
}

static vec3 cross(vec3 a, vec3 b) { return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

LOOP void spin(int n, quat *restrict rotations, const vec3 *restrict rates, vec3 *restrict forward, float dt) {
	for (int i = 0; i < n; i++) {
		quat s = {rates[i].x * (dt / 2), rates[i].y * (dt / 2), rates[i].z * (dt / 2), 1}, r = rotations[i];
		quat q = {
			s.w * r.x + s.x * r.w + (s.y * r.z - s.z * r.y),
			s.w * r.y + s.y * r.w + (s.z * r.x - s.x * r.z),
			s.w * r.z + s.z * r.w + (s.x * r.y - s.y * r.x),
			s.w * r.w - s.x * r.x - (s.y * r.y + s.z * r.z),
		};
		float d = (q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w);
		if (d == 0) {
			q = (quat){0, 0, 0, 1};
		} else {
			float k = 1 / sqrtf(d);
			q = (quat){q.x * k, q.y * k, q.z * k, q.w * k};
		}
		vec3 axis = {q.x, q.y, q.z}, v = {0, 0, 1}, t = cross(axis, v);
		t = (vec3){t.x + t.x, t.y + t.y, t.z + t.z};
		vec3 u = cross(axis, t);
		rotations[i] = q;
		forward[i] = (vec3){v.x + t.x * q.w + u.x, v.y + t.y * q.w + u.y, v.z + t.z * q.w + u.z};
	}
}

LOOP void land(int n, vec3 *restrict pos, const float *restrict heights) {
	for (int i = 0; i < n; i++) {
		float x = pos[i].x * 0.6f, z = pos[i].z * 0.6f;
		int32_t column = (int32_t)x, row = (int32_t)z, at = row * map_side + column;
		float u = x - (float)column, v = z - (float)row;
		float near = heights[at] + (heights[at + 1] - heights[at]) * u;
		float far = heights[at + map_side] + (heights[at + map_side + 1] - heights[at + map_side]) * u;
		float ground = near + (far - near) * v;
		pos[i].y = pos[i].y < ground ? ground : pos[i].y;
	}
}

LOOP int64_t tally(int n, const stock *restrict stocks) {
	int64_t worth = 0, scarce = 0;
	int32_t dearest = 0;
	for (int i = 0; i < n; i++) {
		int32_t count = stocks[i].count, price = stocks[i].price;
		worth += count * price;
		if (count < 20) {
			scarce++;
			dearest = price > dearest ? price : dearest;
		}
	}
	return worth + scarce + dearest;
}

LOOP void flight(int n, int32_t *restrict steps, const vec2 *restrict pos, const vec2 *restrict vel, float dt) {
	for (int i = 0; i < n; i++) {
		float y = pos[i].y, rise = vel[i].y;
		int32_t k = 0;
		for (; k < 32; k++) {
			rise = rise * 0.98f - 9.8f * dt;
			y += rise * dt;
			if (y < 0) break;
		}
		steps[i] = k;
	}
}

static void *arrays[3];
static volatile int n = chunk, wells = 16;
static volatile double dt = 1.0 / 60, long_dt = 0.1;

#define AT(type, array) ((type *)arrays[array] + from)

static const char *const names[] = {"integrate", "bounce", "steer", "damage", "attract", "expire", "spin", "land", "tally", "flight"};

static int64_t call(int loop, int from) {
	int32_t dead[chunk];
	int64_t digest = 0;
	switch (loop) {
	case 0: integrate(n, AT(vec2d, 0), AT(vec2d, 1), dt); break;
	case 1: bounce(n, AT(vec2, 0), AT(vec2, 1), dt); break;
	case 2: steer(n, AT(vec3, 0), AT(vec3, 1), AT(vec3, 2), dt); break;
	case 3: damage(n, AT(health, 0), AT(hit, 1)); break;
	case 4: attract(n, AT(vec3, 0), AT(vec3, 1), wells, arrays[2], dt); break;
	case 5:
		for (int i = expire(n, AT(life, 0), (uint64_t *)arrays[1] + from / 64, dt, dead); i > 0; i--) digest += dead[i - 1];
		break;
	case 6: spin(n, AT(quat, 0), AT(vec3, 1), AT(vec3, 2), dt); break;
	case 7: land(n, AT(vec3, 0), arrays[1]); break;
	case 8: digest = tally(n, AT(stock, 0)); break;
	case 9: flight(n, AT(int32_t, 0), AT(vec2, 1), AT(vec2, 2), long_dt); break;
	}
	return digest;
}

static void receive(void *to, size_t size) {
	if (fread(to, 1, size, stdin) != size) exit(1);
}

static int64_t now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000LL + t.tv_nsec;
}

int main(int argc, char **argv) {
	int loop = 0;
	while (argc == 2 && loop < 10 && strcmp(argv[1], names[loop]) != 0) loop++;
	uint32_t count, sizes[3];
	void *initial[3];
	receive(&count, sizeof count);
	if (argc != 2 || loop == 10 || count > 3) return 1;
	for (uint32_t a = 0; a < count; a++) {
		receive(&sizes[a], sizeof sizes[a]);
		initial[a] = malloc(sizes[a]);
		arrays[a] = aligned_alloc(4096, (sizes[a] + 4095) / 4096 * 4096);
		receive(initial[a], sizes[a]);
	}
	uint32_t runs;
	while (fread(&runs, sizeof runs, 1, stdin) == 1) {
		int64_t reply[2] = {0, 0};
		for (uint32_t run = 0; run < (runs ? runs : 1); run++) {
			for (uint32_t a = 0; a < count; a++) memcpy(arrays[a], initial[a], sizes[a]);
			int64_t start = now();
			for (int from = 0; from < rows; from += chunk) reply[1] += call(loop, from);
			reply[0] += now() - start;
		}
		fwrite(reply, sizeof reply, 1, stdout);
		for (uint32_t a = 0; runs == 0 && a < count; a++) fwrite(arrays[a], 1, sizes[a], stdout);
		fflush(stdout);
	}
	return 0;
}
