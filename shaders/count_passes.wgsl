// Adds one to the count of passes that ran to their end. It is the last dispatch of each.

@group(0) @binding(0) var<storage, read_write> finished: u32;

@compute @workgroup_size(1)
fn main() {
    finished += 1u;
}
