//! A circuit does what the interpreter does, and the interpreter what a GPU does with the text.

use fastrand::Rng;
use wgpu::util::DeviceExt;

use super::super::strategy::{self, Uses};
use super::*;
use crate::engine::Interpreter;
use crate::gpu::testing;

const CELLS_ONLY: Uses = Uses { chance: false, parity: false };

/// How many programs to try. `AGAR_PROGRAMS` asks for more.
fn count(usual: u64) -> u64 {
    std::env::var("AGAR_PROGRAMS").map_or(usual, |count| count.parse().unwrap())
}

/// `None` for one that is past a limit of size.
fn random(seed: u64) -> Option<Program> {
    let states = [2, 3, 4, 5, 17, 256][seed as usize % 6];
    let text = strategy::text(seed, states, CELLS_ONLY, 2 + (seed / 6 % 2) as u32);
    let is_size = |it: &Mistake| ["limit", "at most"].iter().any(|word| it.cause.contains(word));
    read(&text).inspect_err(|mistake| assert!(is_size(mistake), "{mistake}\n{text}")).ok()
}

/// Low states are the likeliest, as programs ask for those.
fn random_state(rng: &mut Rng, program: &Program) -> u8 {
    let states = program.source.states;
    rng.u16(..if rng.clone().bool() { states.min(3) } else { states }) as u8
}

#[test]
fn a_random_programs_circuit_does_what_the_interpreter_does() {
    let mut tried = 0;
    for program in (0..count(150)).filter_map(random) {
        let mut rng = Rng::with_seed(tried);
        let rows = [(); 4].map(|()| [(); 64].map(|()| random_state(&mut rng, &program)));
        let word = |row: &[u8; 64], plane: usize| {
            row.iter().rev().fold(0, |word, state| word << 1 | u64::from(state >> plane & 1))
        };
        let circuit = program.circuits().next().unwrap();
        let planes: Vec<Vec<u64>> = (0..circuit.planes())
            .map(|plane| rows.iter().map(|row| word(row, plane)).collect())
            .collect();
        let (next, mut interpreter) = (circuit.run(&planes), Interpreter::new(&program));
        for (x, y) in (1..63).flat_map(|x| [(x, 0), (x, 1)]) {
            let block =
                rows[y..y + 3].iter().flat_map(|row| &row[x - 1..=x + 1]).copied().collect();
            let found = next.iter().rev().fold(0, |state, plane| state << 1 | plane[y] >> x & 1);
            assert_eq!(found as u8, interpreter.next(block, [0, 0], 0), "{}", program.text());
        }
        tried += 1;
    }
    assert!(tried > count(150) / 2, "only {tried} were within the limits");
}

/// The next state of each of `blocks`, by the program's own text as a shader.
fn on_a_gpu(program: &Program, blocks: &[[u32; 9]]) -> Vec<u32> {
    let around = program.lattice().neighbours().iter();
    let terms: Vec<String> = around.map(|[x, y]| format!("u32(cell({x}, {y}) == state)")).collect();
    let shader = format!(
        "{}
        @group(0) @binding(0) var<storage, read_write> blocks: array<array<u32, 9>>;
        var<private> block: array<u32, 9>;
        fn cell(dx: i32, dy: i32) -> u32 {{ return block[4 + 3 * dy + dx]; }}
        fn neighbours(state: u32) -> u32 {{ return {}; }}
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {{
            block = blocks[id.x];
            blocks[id.x][4] = next();
        }}",
        program.text(),
        terms.join(" + ")
    );
    let gpu = testing::gpu();
    let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(shader.into()),
    });
    let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(blocks),
        usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
    });
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(blocks.len() as u32, 1, 1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);

    let (sender, receiver) = std::sync::mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(
        &gpu.device,
        &gpu.queue,
        &buffer.slice(..),
        move |read| {
            let words: Vec<u32> = bytemuck::pod_collect_to_vec(&read.unwrap());
            sender.send(words.into_iter().skip(4).step_by(9).collect()).unwrap();
        },
    );
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap()
}

#[test]
fn the_interpreter_does_what_a_gpu_does_with_the_text() {
    for program in (0..count(40)).filter_map(random) {
        let mut rng = Rng::with_seed(1);
        let blocks = [(); 200].map(|()| [(); 9].map(|()| random_state(&mut rng, &program)));
        let mut interpreter = Interpreter::new(&program);
        let expected = blocks.map(|block| u32::from(interpreter.next(block.into(), [0, 0], 0)));
        let found = on_a_gpu(&program, &blocks.map(|block| block.map(u32::from)));
        assert!(found == expected, "{}", program.text());
    }
}

#[test]
fn a_program_with_a_few_tokens_changed_is_read_or_refused_at_a_place_in_it() {
    let shelf = SHELF.iter().map(|&(_, text)| text).filter(|text| text.len() < 3000);
    let texts: Vec<&str> = shelf.collect();
    let words: Vec<&str> =
        texts.iter().flat_map(|text| tokens::tokens(text)).map(|it| it.text).collect();
    for seed in 0..count(300) {
        let mut rng = Rng::with_seed(seed);
        let generated = strategy::text(seed, 3, Uses { chance: true, parity: true }, 2);
        let mut text = if rng.bool() { generated } else { texts[rng.usize(..texts.len())].into() };
        for _ in 0..rng.u8(1..3) {
            let token = rng.choice(tokens::tokens(&text)).unwrap();
            let range = token.at..token.at + token.text.len();
            let is_alike = |word: &&&str| tokens::tokens(word)[0].kind == token.kind;
            let alike = words.iter().skip(rng.usize(..words.len())).find(is_alike);
            text.replace_range(range, alike.copied().unwrap_or("é"));
        }
        match read(&text) {
            Ok(program) => {
                let block = (0..9).map(|_| random_state(&mut rng, &program)).collect();
                let next = Interpreter::new(&program).next(block, [rng.u32(..), 5], seed);
                assert!(u16::from(next) < program.source.states, "{text}");
            }
            Err(mistake) => {
                let is_placed = mistake.line <= text.lines().count() + 1;
                assert!(is_placed && !mistake.cause.contains("parser failed"), "{mistake}\n{text}");
            }
        }
    }
}
