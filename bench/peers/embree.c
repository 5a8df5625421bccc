// Times Embree 3 or 4, on one thread, for bench/embree.go, which compiles this
// file and describes the requests. Scenes have Embree's default settings: a
// binned SAH build, and its quickest triangle test, which is not watertight.

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#define INTERSECT(scene, ray) rtcIntersect1(scene, ray, NULL)
#define OCCLUDED(scene, ray) rtcOccluded1(scene, ray, NULL)
#else
#include <embree3/rtcore.h>
static struct RTCIntersectContext context;
#define INTERSECT(scene, ray) rtcIntersect1(scene, &context, ray)
#define OCCLUDED(scene, ray) rtcOccluded1(scene, &context, ray)
#endif

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { VERSION, LOAD, BUILD, ANY, CLOSEST };

typedef struct { uint32_t op, scene; } Request;
typedef struct { double ns, count, distance; } Reply;
typedef struct { float origin[3], direction[3], length; uint32_t ignore; } Ray;
typedef struct { void *data; uint32_t len; } Array;
typedef struct { Array vertices, indices, rays; RTCScene built; } Scene;

static RTCDevice device;

static void fail(const char *why) {
	fprintf(stderr, "embree: %s\n", why);
	exit(1);
}

static void on_error(void *user, enum RTCError code, const char *why) { fail(why); }

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e9 + t.tv_nsec;
}

static Array read_array(size_t size) {
	Array a;
	if (fread(&a.len, sizeof a.len, 1, stdin) != 1) fail("input ends early");
	a.data = calloc(1, a.len * size + 16); // Embree reads vertices 16 bytes at a time
	if (!a.data) fail("out of memory");
	if (fread(a.data, size, a.len, stdin) != a.len) fail("input ends early");
	return a;
}

static Reply build(Scene *s) {
	if (s->built) rtcReleaseScene(s->built);
	double start = now();
	RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
	rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, s->vertices.data, 0, 12, s->vertices.len);
	rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, s->indices.data, 0, 12, s->indices.len / 3);
	rtcCommitGeometry(mesh);
	s->built = rtcNewScene(device);
	rtcAttachGeometry(s->built, mesh);
	rtcReleaseGeometry(mesh);
	rtcCommitScene(s->built);
	return (Reply){now() - start};
}

static inline void aim(struct RTCRay *ray, const Ray *r) {
	*ray = (struct RTCRay){
		.org_x = r->origin[0], .org_y = r->origin[1], .org_z = r->origin[2],
		.dir_x = r->direction[0], .dir_y = r->direction[1], .dir_z = r->direction[2],
		.tfar = r->length, .mask = ~0u,
	};
}

static Reply any(const Scene *s) {
	const Ray *rays = s->rays.data;
	uint32_t count = 0;
	double start = now();
	for (uint32_t i = 0; i < s->rays.len; i++) {
		struct RTCRay ray;
		aim(&ray, &rays[i]);
		OCCLUDED(s->built, &ray);
		count += ray.tfar < 0;
	}
	return (Reply){now() - start, count};
}

static Reply closest(const Scene *s) {
	const Ray *rays = s->rays.data;
	uint32_t count = 0;
	double distance = 0, start = now();
	for (uint32_t i = 0; i < s->rays.len; i++) {
		struct RTCRayHit h;
		aim(&h.ray, &rays[i]);
		h.hit.geomID = RTC_INVALID_GEOMETRY_ID;
		INTERSECT(s->built, &h);
		if (h.hit.geomID != RTC_INVALID_GEOMETRY_ID) count++, distance += h.ray.tfar;
	}
	return (Reply){now() - start, count, distance};
}

int main(void) {
	device = rtcNewDevice("threads=1");
	if (!device) fail("no device");
	rtcSetDeviceErrorFunction(device, on_error, NULL);
#if RTC_VERSION_MAJOR == 3
	rtcInitIntersectContext(&context);
#endif

	Scene *scenes = NULL;
	uint32_t loaded = 0;
	for (Request r; fread(&r, sizeof r, 1, stdin) == 1; fflush(stdout)) {
		Reply reply = {0};
		if (r.op >= BUILD && r.scene >= loaded) fail("no such scene");
		switch (r.op) {
		case VERSION: reply.count = RTC_VERSION; break;
		case BUILD: reply = build(&scenes[r.scene]); break;
		case ANY: reply = any(&scenes[r.scene]); break;
		case CLOSEST: reply = closest(&scenes[r.scene]); break;
		case LOAD:
			scenes = realloc(scenes, (loaded + 1) * sizeof *scenes);
			if (!scenes) fail("out of memory");
			Scene *s = &scenes[loaded];
			s->vertices = read_array(12);
			s->indices = read_array(4);
			s->rays = read_array(sizeof(Ray));
			s->built = NULL;
			build(s);
			reply.count = loaded++;
		}
		fwrite(&reply, sizeof reply, 1, stdout);
	}
}
