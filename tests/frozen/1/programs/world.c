// Goes on from a stored snapshot through the C ABI, and prints the hash that it comes to. Usage: world RIG SNAPSHOT
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <sinew.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: not %s\n", __LINE__, #condition), exit(1)))
#define OK(call) REQUIRE((call) == SINEW_STATUS_OK)

static uint8_t *read_file(const char *path, uint32_t *size) {
    FILE *file = fopen(path, "rb");
    uint8_t *bytes = malloc(1 << 20);
    REQUIRE(file && bytes);
    *size = (uint32_t)fread(bytes, 1, 1 << 20, file);
    fclose(file);
    return bytes;
}

int main(int argc, char **argv) {
    uint32_t rig_size, snapshot_size, size, count, kind;
    REQUIRE(argc == 3 && sinew_abi_version() == SINEW_ABI_VERSION);
    uint8_t *rig = read_file(argv[1], &rig_size), *snapshot = read_file(argv[2], &snapshot_size);
    SinewSimulation *world;
    OK(sinew_memory_size(rig, rig_size, 8, &size));
    OK(sinew_create(rig, rig_size, 8, malloc(size), size, &world));
    OK(sinew_load(world, snapshot, snapshot_size));

    // Two crates, the arm, and the grab that holds the second crate.
    SinewInstance all[4];
    OK(sinew_instances(world, all, 4, &count));
    OK(sinew_find(world, SINEW_NONE, SINEW_LIST_KINDS, "crate", 5, &kind));
    REQUIRE(count == 4 && all[0].kind == kind && all[0].tag == 7);
    SinewJoint grab;
    OK(sinew_joint(world, all[3].id, 0, &grab));
    REQUIRE(!grab.is_broken && grab.gap < SINEW_FIXED(0.01) && grab.force.y > 0);

    OK(sinew_command(world, SINEW_COMMAND_SELECT, (int64_t[]){(int64_t)all[0].id}, 1));
    OK(sinew_command(world, SINEW_COMMAND_VELOCITY, (int64_t[]){0, 0, 0, SINEW_FIXED(2), 0, 0, 0}, 7));
    for (int tick = 0; tick < 30; tick++) OK(sinew_step(world));

    SinewBody crate;
    float pose[7];
    OK(sinew_body(world, all[0].id, 0, &crate));
    OK(sinew_floats(world, all[0].id, SINEW_FLOATS_BODY_POSES, 0, NULL, pose, 7, &count));
    REQUIRE(crate.position.z > SINEW_FIXED(0.1) && pose[2] > 0.1f && !crate.is_asleep);
    SinewCast down = {crate.position, {0, SINEW_FIXED(-1), 0}, 0, SINEW_FIXED(10), 0};
    SinewHit hit;
    down.origin.y += SINEW_FIXED(1);
    OK(sinew_cast(world, &down, &hit, 1, &count));
    REQUIRE(count == 1 && hit.shape.instance == all[0].id);

    SinewInfo info;
    SinewEvent events[16];
    uint64_t hash;
    OK(sinew_info(world, &info));
    OK(sinew_events(world, events, 16, &count));
    REQUIRE(info.tick == 60 && info.revision == 1 && !(info.flags & SINEW_FLAG_COMMAND_IGNORED));
    OK(sinew_hash(world, &hash));
    OK(sinew_destroy(world));
    printf("%016" PRIx64 "\n", hash);
    return 0;
}
