// The entry point of march.wgsl in which the invocations of a subgroup pass each other their edges.
//
// A subgroup takes a run of the band's tiles, with an invocation to a tile. Its first and last
// invocations only feed the others. They lack a neighbour, but what is false in them spreads by
// one cell a generation and never crosses their 128. A ghost does the same wherever the next tile
// in the band is not the next on the board:
//
//     tiles        ghost  0  1  2  3  4  5  6  ghost | ghost  7  8  9 ...
//     a subgroup       (.) #  #  #  #  #  # (.)
//     the next                           (.) #    .       .   #  #  # (.)
//
// Nothing says how large a subgroup is, that it is full, or which invocations are in it. So each
// counts its members and claims its share of the workgroup's tiles. The dispatch is sized for one
// round; subgroups that are smaller than expected make more rounds.

// Invocations in the low half, and tiles in the high half.
var<workgroup> claimed: atomic<u32>;
// Each subgroup's ids in order, one subgroup after another.
var<workgroup> roll: array<u32, WORKGROUP>;

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(local_invocation_index) local: u32,
    @builtin(subgroup_invocation_id) id: u32,
) {
    if local == 0u {
        atomicStore(&claimed, 0u);
    }
    workgroupBarrier();
    let members = subgroupAdd(1u);
    let rank = subgroupExclusiveAdd(1u);
    let share = max(members, 2u) - 2u;
    let earlier = atomicAdd(&claimed, select(0u, members | (share << 16u), rank == 0u));
    let before = subgroupAdd(select(0u, earlier, rank == 0u));
    let first = before & 0xffffu;
    roll[first + rank] = id;
    workgroupBarrier();
    let lanes = vec2(roll[first + max(rank, 1u) - 1u], roll[first + min(rank + 1u, members - 1u)]);
    let each_round = max(atomicLoad(&claimed) >> 16u, 1u);

    for (var done = 0u; done < WORKGROUP_TILES; done += each_round) {
        let index = i32(done + (before >> 16u) + rank) - 1;
        var tile = tile_at(i32(workgroup.x * WORKGROUP_TILES) + index);
        let stores = rank > 0u && rank <= share && index < i32(WORKGROUP_TILES);
        tile.rows = select(0u, tile.rows, stores);
        march(tile, lanes);
    }
}
