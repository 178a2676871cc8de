//! What the census, Identify and Find have found, and the tour of its examples.

use std::path::PathBuf;
use std::sync::Arc;

use crate::analysis::census::{self, Census, Object, Scope, Sightings};
use crate::analysis::identify::{self, Identity};
use crate::analysis::plane::PlainRule;
use crate::app::jobs::Work;
use crate::app::live_board::LiveBoard;
use crate::error::{Error, Result, shown};
use crate::format::{self, Format};
use crate::live::Status;
use crate::progress::Progress;
use crate::rule::Rule;
use crate::space::{Board, Header, Pattern, Point, Rect, World};
use crate::universe::explorer::Explorer;

/// The most places that are kept of one kind of object.
const MOST_PLACES: usize = 1 << 20;

/// Something that was found on the board with this number, when it had this header.
pub struct Dated<T> {
    pub board: u64,
    pub header: Header,
    pub found: T,
}

impl<T> Dated<T> {
    /// Whether its places are still places of this board.
    pub fn is_of(&self, status: &Status) -> bool {
        self.board == status.board
            && self.header.world.topology.rect() == status.world.topology.rect()
    }
}

/// What a tour goes round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// An entry of the census.
    Kind(usize),
    Unsettled,
    /// What Find found.
    Copies,
}

#[derive(Clone, Copy)]
pub struct Tour {
    pub subject: Subject,
    /// The example that was last visited.
    pub stop: Option<usize>,
}

/// What to mark on the board.
#[derive(Clone, Copy, Default)]
pub struct FoundPlaces<'a> {
    /// In the order of their top rows.
    pub all: &'a [Rect],
    /// Changes whenever `all` may have.
    pub edition: u64,
    pub current: Option<Rect>,
}

#[derive(Default)]
pub struct Findings {
    pub census: Option<Dated<Arc<Census>>>,
    pub copies: Option<Dated<Sightings>>,
    pub identity: Option<(Identity, Rule)>,
    pub tour: Option<Tour>,
    pub marks_all: bool,
    edition: u64,
}

impl Findings {
    /// Forgets all, as its places no longer mean anything.
    pub fn clear(&mut self) {
        *self = Self { edition: self.edition + 1, ..Self::default() };
    }

    pub fn take_census(&mut self, census: Dated<Arc<Census>>) {
        self.clear();
        self.census = Some(census);
    }

    pub fn take_copies(&mut self, copies: Dated<Sightings>) {
        self.copies = Some(copies);
        self.marks_all = true;
        self.begin_tour(Subject::Copies);
    }

    pub fn begin_tour(&mut self, subject: Subject) {
        self.tour = Some(Tour { subject, stop: None });
        self.edition += 1;
    }

    pub fn sightings(&self) -> Option<&Sightings> {
        let census = self.census.as_ref().map(|census| &census.found);
        Some(match self.tour?.subject {
            Subject::Kind(entry) => &census?.entries.get(entry)?.sightings,
            Subject::Unsettled => &census?.unsettled,
            Subject::Copies => &self.copies.as_ref()?.found,
        })
    }

    /// Goes on to the next example, or back to the last, and says where that is.
    pub fn next(&mut self, is_forward: bool) -> Result<Rect> {
        let advice = "There is nothing to go to. Take a census and click a row, or use Find.";
        let places = self.sightings().map_or(&[][..], |sightings| &sightings.places);
        let (Some(tour), count @ 1..) = (self.tour, places.len()) else {
            return Err(Error::Usage(advice.into()));
        };
        let stop = if is_forward {
            tour.stop.map_or(0, |stop| (stop + 1) % count)
        } else {
            (tour.stop.unwrap_or(0) + count - 1) % count
        };
        let place = places[stop];
        self.tour = Some(Tour { stop: Some(stop), ..tour });
        Ok(place)
    }

    pub fn marks(&self) -> FoundPlaces<'_> {
        let places = self.sightings().map_or(&[][..], |sightings| &sightings.places);
        FoundPlaces {
            all: if self.marks_all { places } else { &[] },
            edition: self.edition,
            current: self.tour.and_then(|tour| places.get(tour.stop?).copied()),
        }
    }
}

/// A copy of the board, which can be looked through while the board runs on.
fn copy(explorer: &Explorer) -> Result<Dated<Pattern>> {
    PlainRule::of(&explorer.universe().world().rule)?;
    explorer.check_plain_view()?;
    let Board { header, pattern } = explorer.board()?;
    Ok(Dated { board: explorer.number, header, found: pattern })
}

/// Counts the objects in the selection, or else on the whole board.
pub fn census(live: &LiveBoard, selection: Option<Rect>) -> impl Work<Dated<Arc<Census>>> + use<> {
    let (copy, threads) = (live.remote().ask(copy), live.threads());
    move |progress: &Progress| {
        let Dated { board, header, found: cells } = copy.wait_unless(progress)?;
        let within = selection.unwrap_or(Rect::EVERYWHERE);
        let scope = Scope { cells: &cells, world: &header.world, within };
        let found = Arc::new(Census::take(scope, MOST_PLACES, &threads, progress)?);
        Ok(Dated { board, header, found })
    }
}

/// Finds the copies of what is selected.
pub fn find(live: &LiveBoard, selection: Rect) -> impl Work<Dated<Sightings>> + use<> {
    let (copy, threads) = (live.remote().ask(copy), live.threads());
    move |progress: &Progress| {
        let Dated { board, header, found: cells } = copy.wait_unless(progress)?;
        let sought = Pattern::copy(&cells, selection)?;
        let scope = Scope { cells: &cells, world: &header.world, within: Rect::EVERYWHERE };
        let found = census::find(&sought, scope, MOST_PLACES, &threads, progress)?;
        Ok(Dated { board, header, found })
    }
}

/// Identifies what is selected, or else what is under the cursor, or else the whole board.
pub fn identify(
    live: &LiveBoard,
    selection: Option<Rect>,
    cursor: Option<Point>,
) -> impl Work<(Identity, Rule)> + use<> {
    let cursor = cursor.filter(|_| selection.is_none());
    let pointed_at = live.remote().ask(move |explorer: &Explorer| {
        let (cells, world) = (explorer.cells_in_view()?, explorer.universe().world());
        let Some(cursor) = cursor.filter(|_| PlainRule::of(&world.rule).is_ok()) else {
            return Ok(None);
        };
        Ok(identify::near(&*cells, world, cursor)?.map(|found| (found, world.rule.clone())))
    });
    let remote = live.remote().clone();
    move |progress: &Progress| {
        if let Some(found) = pointed_at.wait_unless(progress)? {
            return Ok(found);
        }
        let copy = remote.ask(move |explorer: &Explorer| {
            let cells = explorer.cells_in_view()?;
            let extent = cells
                .bounding_box_in(selection.unwrap_or(Rect::EVERYWHERE))?
                .ok_or_else(|| Error::Usage("there are no cells to identify".into()))?;
            identify::check_size(extent)?;
            Ok((Pattern::copy(&*cells, extent)?, explorer.header()))
        });
        let (pattern, header) = copy.wait_unless(progress)?;
        let rule = header.world.rule.clone();
        Ok((identify::identify(&pattern, &rule, header.clock(), progress)?, rule))
    }
}

pub fn save(census: Arc<Census>, path: PathBuf) -> impl Work<Vec<String>> {
    move |_: &Progress| census.save(&path).map(|()| vec![format!("Saved {}", shown(&path))])
}

/// An object as RLE, with its name and its apgcode.
pub fn rle(object: &Object, rule: &Rule) -> Result<String> {
    let mut header = Header::new(World::plane(rule.clone()));
    header.notes.name = object.name.clone();
    header.notes.comments.push(object.apgcode.clone());
    let (mut rle, cells): (Vec<u8>, Pattern) = (Vec::new(), object.shape.pattern(rule.kind())?);
    format::write(&mut rle, "the clipboard", Format::Rle, &header, &cells, &Default::default())?;
    let text = String::from_utf8_lossy(&rle);
    Ok(text.split_inclusive('\n').filter(|line: &&str| !line.starts_with("#CXRLE")).collect())
}
