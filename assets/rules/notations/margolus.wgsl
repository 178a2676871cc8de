
// The board is cut into blocks of 2 × 2 cells, in two ways that take turns. A block's number has
// 1 and 2 for its upper cells, and 4 and 8 for its lower ones.
fn next() -> u32 {
    let place = parity().xy ^ parity().zz;
    let corner = -vec2i(place);
    var block = 0u;
    for (var at = 0; at < 4; at++) {
        let state = cell(corner.x + at % 2, corner.y + at / 2);
        // A wall holds its whole block still.
        if state > 1u {
            return cell(0, 0);
        }
        block += state << u32(at);
    }
    return (BLOCKS[parity().z][block] >> (place.x + 2u * place.y)) & 1u;
}
