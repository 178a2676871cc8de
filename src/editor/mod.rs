//! The editor that scripts work through, with a window or without. Its commands answer.
//!
//! A command becomes [edits](crate::universe::edit) of an [`Explorer`], as the window's tools do.
//! What is round the boards, such as tabs and the selection, is a [`Desk`]: the window is one, and
//! [`Headless`] is the other.

pub mod cells;
pub mod clipboard;
mod command;
mod desk;
pub mod files;
mod headless;

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use clipboard::Copied;
pub use command::{Command, Reply};
use command::{Rectangle, SelectionEdit, rectangle};
pub use desk::{Desk, Renewal, TabList};
pub use headless::Headless;

use crate::analysis::evolving::evolved;
use crate::big::Big;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::progress::Progress;
use crate::rule::find::places;
use crate::scene::request::{Origin, Request};
use crate::space::{
    Axis, B0Reading, BigRect, Board, CellMap, Cells, Header, Pattern, Point, Rect, Soup, Topology,
    suffix,
};
use crate::universe::edit::Edit;
use crate::universe::edit::advance::Part;
use crate::universe::edit::symmetry::Symmetry;
use crate::universe::end_of;
use crate::universe::explorer::Explorer;
use crate::view::camera::Camera;
use crate::view::place::Place;

/// How long a board is stepped at a time. The window shows it in between.
const SLICE: Duration = Duration::from_millis(10);

pub struct Editor<'a, D> {
    pub desk: &'a mut D,
    pub progress: &'a Progress,
}

impl<D: Desk> Editor<'_, D> {
    /// `bytes` are the cells or the file that come with the command.
    pub fn obey(&mut self, command: Command, bytes: Vec<u8>) -> Result<Reply> {
        Ok(match command {
            Command::About => self.desk.read(|it| Ok(about(it.universe().header())))?.into(),
            Command::Population => self
                .desk
                .read(|it| Ok(json!(it.universe().exact_population()?.to_string())))?
                .into(),
            Command::Engine => json!(self.desk.read(|it| Ok(it.backend().name()))?).into(),
            Command::Rule => {
                files::snapshot_of(self.desk.read(|it| Ok(it.header().world.rule))?)?.into()
            }
            Command::PutUnder => {
                let rule = files::read(None, bytes)?.0.header.world.rule;
                self.edit(|_| Ok(vec![Edit::Rule(rule)]))?
            }
            Command::Bounds { within } => self.bounds(within)?.into(),
            Command::Cells { within: Rectangle(rect) } => {
                let copy = self.desk.read(move |it| Pattern::copy(it.universe(), rect))?;
                cells::to_bytes(&cells::listed(&copy)?).into()
            }
            Command::States => {
                let places = cells::from_bytes(&bytes)?;
                let found = self.desk.read(move |it| cells::states_at(it.universe(), &places))?;
                cells::to_bytes(&found).into()
            }
            Command::Read { within: Rectangle(rect) } => {
                self.desk.read(move |it| cells::read_to_bytes(it.universe(), rect))?.into()
            }
            Command::Write { within: Rectangle(rect) } => {
                let cells: Cells = cells::dense_from_bytes(rect, &bytes)?;
                self.edit(move |it| {
                    cells::overwriting(it.universe().world(), rect.corner(), cells)
                })?
            }
            Command::Set => {
                let listed = cells::from_bytes(&bytes)?;
                self.edit(move |it| cells::setting(it.universe().world(), listed))?
            }
            Command::Evolve { generations } => {
                let (header, listed) = (self.header_for_lists()?, cells::from_bytes(&bytes)?);
                cells::check(&header.world, &listed)?;
                cells::to_bytes(&evolved(&header, &listed, &generations, self.progress)?).into()
            }
            Command::Step { generations } => self.step(generations)?,
            Command::Reset => self.change(Renewal::Continued, Explorer::restart_for_script)?,
            Command::SetGeneration { generation } => {
                self.change(Renewal::Continued, move |it| {
                    let mut board = it.board()?;
                    board.header.generation = generation;
                    it.open(board)
                })?
            }
            Command::SetRule { rule } => self.set_rule(rule)?,
            Command::LookIn { path } => places::look_in(&path)?.into(),
            Command::New => {
                let world = self.desk.read(|it| Ok(it.universe().world().clone()))?;
                self.open(Board::empty(world), None)?
            }
            Command::Open { path } => {
                let (board, warnings) = files::read(path.as_deref(), bytes)?;
                Reply { warnings, ..self.open(board, path)? }
            }
            Command::Load { path } => {
                let (board, warnings) = files::read(path.as_deref(), bytes)?;
                Reply { warnings, ..cells::to_bytes(&cells::listed(&board.pattern)?).into() }
            }
            Command::Save { path, format } => {
                let format = match (format, &path) {
                    (Some(name), _) => files::format_named(&name)?,
                    (None, Some(path)) => Format::named_by(path)?,
                    (None, None) => Format::Agar,
                };
                let board = self.desk.read(Explorer::board)?;
                self.save(&board, path.as_deref(), format)?
            }
            Command::Store { path } => {
                let (header, listed) = (self.header_for_lists()?, cells::from_bytes(&bytes)?);
                cells::check(&header.world, &listed)?;
                let pattern = Pattern::from_cells(header.world.rule.kind(), listed)?;
                self.save(&Board { header, pattern }, Some(&path), Format::Rle)?
            }
            Command::Selection => json!(self.desk.selection()?.map(rectangle)).into(),
            Command::Select { rect } => {
                let board = self.desk.read(|it| Ok(it.universe().world().topology.rect()))?;
                self.desk.select(rect.and_then(|Rectangle(rect)| rect.intersection(board)))?.into()
            }
            Command::EditSelection { edit } => self.edit_selection(edit)?,
            Command::Clipboard => json!(self.desk.clipboard()?).into(),
            Command::SetClipboard { text } => self.desk.set_clipboard(text)?.into(),
            Command::View => {
                let (camera, size) = self.desk.view()?;
                let Point { x, y } = camera.centre.anchor();
                json!({ "centre": [x, y], "scale": camera.scale, "size": size }).into()
            }
            Command::SetView { centre: [x, y], scale } => {
                let centre = Point::new(x, y);
                if !Rect::EVERYWHERE.contains(centre) || !scale.is_normal() || scale < 0.0 {
                    return Err(Error::Usage("a view lies within 10¹⁸ cells of the origin".into()));
                }
                self.desk.set_view(Camera { centre: Place::centre_of(centre), scale })?.into()
            }
            Command::Tabs => json!(self.desk.tabs()?).into(),
            Command::AddTab { is_copy } => {
                let start = move |it: &Explorer| match is_copy {
                    true => it.board(),
                    false => Ok(Board::empty(it.universe().world().clone())),
                };
                let (board, (camera, _)) = (self.desk.read(start)?, self.desk.view()?);
                self.desk.add_tab(board)?;
                self.desk.set_view(camera)?.into()
            }
            Command::CloseTab if self.desk.tabs()?.names.len() == 1 => {
                return Err(Error::Usage("the last tab cannot be closed".into()));
            }
            Command::CloseTab => self.desk.close_tab()?.into(),
            Command::ShowTab { place } | Command::MoveTab { place }
                if place >= self.desk.tabs()?.names.len() =>
            {
                return Err(Error::Usage(format!("there is no tab {place}")));
            }
            Command::ShowTab { place } => self.desk.show_tab(place)?.into(),
            Command::MoveTab { place } => self.desk.move_tab(place)?.into(),
            Command::NameTab { name } => self.desk.name_tab(name)?.into(),
        })
    }

    /// Changes the board, and tells the desk if it now goes by another number.
    fn change(
        &mut self,
        renewal: Renewal,
        change: impl FnOnce(&mut Explorer) -> Result<()> + Send + 'static,
    ) -> Result<Reply> {
        let (outcome, number, warning) = self.desk.change(|explorer: &mut Explorer| {
            let before = explorer.number;
            let outcome = change(explorer);
            // A refused edit is taken back by going through the history again.
            while let Some(target) = explorer.target() {
                explorer.advance_to(&target, SLICE)?;
            }
            let number = Some(explorer.number).filter(|&now: &u64| now != before);
            Ok((outcome, number, explorer.take_warning()))
        })?;
        if let Some(number) = number {
            self.desk.note_board(number, renewal)?;
        }
        outcome.map(|()| Reply { warnings: Vec::from_iter(warning), ..Reply::default() })
    }

    /// Makes the `edits` that are worked out from the board.
    fn edit(
        &mut self,
        edits: impl FnOnce(&Explorer) -> Result<Vec<Edit>> + Send + 'static,
    ) -> Result<Reply> {
        self.change(Renewal::Continued, |explorer: &mut Explorer| {
            edits(explorer)?.into_iter().try_for_each(|it| explorer.edit_for_script(it))
        })
    }

    /// What a list of cells is stepped or written under: the board's world, at its rule's phase.
    fn header_for_lists(&mut self) -> Result<Header> {
        let Header { world, generation, .. } = self.desk.read(|it| Ok(it.header()))?;
        let generation = &generation % world.stepping_rule().period();
        Ok(Header { generation, ..Header::new(world) })
    }

    fn bounds(&mut self, within: Option<Rectangle>) -> Result<Value> {
        let bounds = self.desk.read(move |explorer: &Explorer| match within {
            Some(Rectangle(rect)) => Ok(explorer.universe().bounding_box_in(rect)?.map(Into::into)),
            None => explorer.universe().exact_bounds(),
        })?;
        Ok(json!(bounds.map(|bounds: BigRect| {
            let [width, height] = Axis::BOTH.map(|axis| bounds.side(axis).to_string());
            [bounds.first.x.to_string(), bounds.first.y.to_string(), width, height]
        })))
    }

    fn step(&mut self, generations: Big) -> Result<Reply> {
        let (mut left, mut warnings) = (generations, Vec::new());
        while left > 0 {
            self.progress.check()?;
            let warning;
            (left, warning) = self.desk.change(move |explorer: &mut Explorer| {
                explorer.universe().check_length(&left)?;
                let end = end_of(explorer.universe().header(), left)?;
                explorer.advance_to(&end, SLICE)?;
                Ok((end - explorer.generation(), explorer.take_warning()))
            })?;
            warnings.extend(warning);
        }
        Ok(Reply { warnings, ..Reply::default() })
    }

    fn open(&mut self, board: Board, path: Option<PathBuf>) -> Result<Reply> {
        let size = self.desk.view()?.1;
        let camera = Camera::fitting_board(&board.header.world, board.pattern.extent(), size);
        let reply = self.change(Renewal::Opened(path), |it| it.open(board))?;
        self.desk.select(None)?;
        self.desk.set_view(camera)?;
        Ok(reply)
    }

    fn save(&self, board: &Board, path: Option<&Path>, format: Format) -> Result<Reply> {
        let cells = self.progress.watch(&board.pattern);
        let (bytes, warnings) = files::write(&board.header, &cells, path, format)?;
        Ok(Reply { warnings, ..bytes.into() })
    }

    /// As in Golly, a rule's text has all its bounds. Cells keep their places about the middle, and
    /// those that new bounds leave out are lost.
    fn set_rule(&mut self, text: String) -> Result<Reply> {
        let old = self.desk.read(|it| Ok(it.universe().world().clone()))?;
        if text == golly_rule(&Header::new(old.clone())) {
            return Ok(Reply::default());
        }
        let file = self.desk.tabs()?.path;
        let Request { rule, bounds, .. } =
            Request::new(file.map_or(Origin::Empty, Origin::File)).under(&text)?;
        let topology = bounds.unwrap_or(Topology::Plane);
        let new = old.clone().with_rule(rule.expect("it was given")).with_topology(topology);
        let new = new.with_b0(B0Reading::Background);
        if topology == old.topology {
            return self.edit(|_| Ok(vec![Edit::World(new)]));
        }
        new.check()?;
        let shift = topology.middle() - old.topology.middle();
        let (selection, (camera, _)) = (self.desk.selection()?, self.desk.view()?);
        let reply = self.change(Renewal::Continued, move |explorer: &mut Explorer| {
            let Board { header, pattern } = explorer.board()?;
            let pattern = new.adopt(&pattern.shifted(shift))?;
            explorer.open(Board { header: Header { world: new, ..header }, pattern })
        })?;
        self.desk.select(selection.and_then(|it| (it + shift).intersection(topology.rect())))?;
        self.desk.set_view(Camera { centre: camera.centre + shift, ..camera })?;
        Ok(reply)
    }

    fn edit_selection(&mut self, edit: SelectionEdit) -> Result<Reply> {
        let rect = self.desk.selection()?.ok_or(Error::Usage("nothing is selected".into()))?;
        let edit = match edit {
            SelectionEdit::Copy => {
                let copy = self
                    .desk
                    .read(move |it| Copied::of(it.universe(), it.universe().world(), rect))?;
                return Ok(self.desk.set_clipboard(copy.text(Some(rect), self.progress)?)?.into());
            }
            SelectionEdit::Move(motion) => {
                let moved = move |it: &mut Explorer| it.edit(0, Edit::Move(rect, motion));
                let moved_to = self.desk.change(moved)?;
                return Ok(self.desk.select(moved_to)?.into());
            }
            SelectionEdit::Clear(Part::Inside) => Edit::Clear(rect),
            SelectionEdit::Clear(Part::Outside) => Edit::ClearOutside(rect),
            SelectionEdit::Advance(part) => Edit::Advance(rect, part),
            SelectionEdit::Fill(density) if !(0.0..=1.0).contains(&density) => {
                return Err(Error::Usage(format!("the density {density} is not from 0 to 1")));
            }
            SelectionEdit::Fill(density) => {
                Edit::Soup(rect, Soup::new(density, fastrand::u64(..)), Symmetry::C1)
            }
        };
        self.edit(|_| Ok(vec![edit]))
    }
}

/// The rule with its bounds, in Golly's spelling if Golly has it.
fn golly_rule(Header { world, .. }: &Header) -> String {
    let rule = world.rule.for_golly().unwrap_or_else(|| world.rule.to_string());
    suffix::print(world.topology).map_or(rule.clone(), |bounds| format!("{rule}:{bounds}"))
}

fn about(header: &Header) -> Value {
    let Header { world, generation, notes, .. } = header;
    json!({
        "generation": generation.to_string(),
        "rule": golly_rule(header),
        "states": world.rule.states(),
        "highest_state": world.rule.kind().highest_state(),
        "edges": world.topology.edges().name(),
        "sides": Axis::BOTH.map(|axis| world.topology.side(axis)),
        "comments": notes.comments,
    })
}
