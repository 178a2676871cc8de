//! The census's table, and what Identify and Find have found.

use egui::{Align2, Button, ComboBox, FontId, Response, Sense, TextEdit, Ui, Vec2};

use super::context::Context;
use crate::analysis::census::{Census, Object, Sightings};
use crate::analysis::fate::Fate;
use crate::analysis::identify::Identity;
use crate::analysis::plane::PlainRule;
use crate::app::action::Action;
use crate::app::canvas::overlay;
use crate::app::chooser::Purpose;
use crate::app::intent::Intent;
use crate::app::look::style;
use crate::app::look::widgets::{choice, complaint, field};
use crate::app::questions::findings::{self, Dated, Subject};
use crate::live::Command;
use crate::rule::Rule;
use crate::scene::request::{Origin, Request};
use crate::scene::series::{Series, Symmetry};
use crate::space::Header;
use crate::units;

const ROW_HEIGHT: f32 = 44.0;

#[derive(Default)]
pub struct CensusPanel {
    is_commonest_first: bool,
    root: String,
    number: String,
    symmetry: Symmetry,
}

impl CensusPanel {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        ui.horizontal(|ui| {
            for action in [Action::Census, Action::Identify, Action::Find] {
                cx.button(ui, action);
            }
        });
        if let Err(refusal) = PlainRule::of(&cx.status.world.rule) {
            style::hint(ui, format!("There is no census here: {refusal}."));
        }
        let findings = cx.findings;
        if let Some((identity, rule)) = &findings.identity {
            style::heading(ui, "Identified");
            identified(ui, cx, identity, rule);
        }
        if let Some(Dated { header, found, .. }) = &findings.copies {
            style::heading(ui, "Found");
            let title =
                format!("{} of the selection", if found.count == 1 { "Copy" } else { "Copies" });
            tour_row(
                ui,
                cx,
                Subject::Copies,
                Row {
                    title: &title,
                    note: "in any orientation and phase",
                    count: found.count,
                    picture: None,
                },
                header,
            );
        }
        match &findings.census {
            Some(Dated { header, found, .. }) => self.table(ui, cx, found, header),
            None => style::hint(
                ui,
                "A census counts and names the objects on the board, or in the selection.",
            ),
        }
        ui.add_space(4.0);
        ui.collapsing("Open a soup of a search", |ui| self.soup(ui, cx));
    }

    fn table(&mut self, ui: &mut Ui, cx: &mut Context<'_>, census: &Census, header: &Header) {
        style::heading(ui, &format!("Census of generation {}", units::brief(&header.generation)));
        ui.horizontal(|ui| {
            let kinds = units::counted(census.entries.len() as u64, "kind");
            ui.label(format!("{} of {kinds}", units::counted(census.total(), "object")));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button("Export CSV…").clicked() {
                    cx.intents.push(Intent::Choose(Purpose::Census));
                }
            });
        });
        choice(
            ui,
            &mut self.is_commonest_first,
            &[(false, "Rarest first"), (true, "Commonest first")],
        );
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if census.unsettled.count > 0 {
                let count = census.unsettled.count;
                let row =
                    Row { title: "Unsettled", note: "cells in no object", count, picture: None };
                tour_row(ui, cx, Subject::Unsettled, row, header);
            }
            let kinds = census.entries.len();
            for place in 0..kinds {
                let index = if self.is_commonest_first { place } else { kinds - 1 - place };
                let (entry, rule) = (&census.entries[index], &header.world.rule);
                let note = entry.object.summary();
                let row = Row::of(&entry.object, &note, entry.sightings.count, rule);
                tour_row(ui, cx, Subject::Kind(index), row, header);
            }
        });
    }

    fn soup(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let rule = &cx.status.world.rule;
        field(ui, "Root", |ui| ui.add(TextEdit::singleline(&mut self.root)));
        field(ui, "Number", |ui| ui.add(TextEdit::singleline(&mut self.number)));
        field(ui, "Symmetry", |ui| {
            let list = ComboBox::from_id_salt("soup symmetry").selected_text(self.symmetry.name);
            let shown = list.show_ui(ui, |ui| {
                for symmetry in Symmetry::on(rule.lattice()) {
                    ui.selectable_value(&mut self.symmetry, symmetry, symmetry.name);
                }
            });
            shown.response
        });
        let number = self.number.trim().parse::<u64>().ok();
        if number.is_none() && !self.number.is_empty() {
            complaint(ui, "The number is digits alone, such as 1234.");
        }
        let open = ui.add_enabled(number.is_some(), Button::new("Open the soup"));
        if let Some(number) =
            number.filter(|_| open.on_hover_text("Under the present rule").clicked())
        {
            let origin = Origin::Series(
                Series { symmetry: self.symmetry, ..Series::new(self.root.clone()) }.into(),
                number,
            );
            cx.intents
                .push(Intent::Open(Request { rule: Some(rule.clone()), ..Request::new(origin) }));
        }
    }
}

fn identified(ui: &mut Ui, cx: &mut Context<'_>, identity: &Identity, rule: &Rule) {
    ui.colored_label(style::good(ui), identity.to_string());
    identity.fate.iter().flat_map(Fate::details).for_each(|line| style::hint(ui, line));
    for entry in &identity.parts.entries {
        let note = entry.object.summary();
        Row::of(&entry.object, &note, entry.sightings.count, rule).show(
            ui,
            cx,
            false,
            Sense::hover(),
        );
        if identity.parts.entries.len() == 1 {
            object_buttons(ui, cx, &entry.object, rule);
        }
    }
}

/// A line of the table.
#[derive(Clone, Copy)]
struct Row<'a> {
    title: &'a str,
    note: &'a str,
    count: u64,
    picture: Option<(&'a Object, &'a Rule)>,
}

impl<'a> Row<'a> {
    fn of(object: &'a Object, note: &'a str, count: u64, rule: &'a Rule) -> Self {
        Self { title: object.title(), note, count, picture: Some((object, rule)) }
    }

    fn show(self, ui: &mut Ui, cx: &Context<'_>, is_chosen: bool, sense: Sense) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(Vec2::new(ui.available_width(), ROW_HEIGHT), sense);
        let count = units::count(self.count);
        let label = || format!("{}: {count}", self.title);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label()));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let (painter, visuals) = (ui.painter(), ui.visuals());
        if is_chosen || sense.senses_click() && (response.hovered() || response.has_focus()) {
            let fill = if is_chosen { visuals.widgets.hovered } else { visuals.widgets.inactive };
            painter.rect_filled(rect, 5.0, fill.bg_fill);
        }
        let mut text = rect.shrink2(Vec2::new(8.0, 5.0));
        if let Some((object, rule)) = self.picture {
            let square = egui::Rect::from_min_size(rect.min, Vec2::splat(ROW_HEIGHT)).shrink(2.0);
            if let Ok(pattern) = object.shape.pattern(rule.kind()) {
                overlay::thumbnail(ui, square, &pattern, rule.lattice(), &cx.settings.theme);
            }
            text.min.x += ROW_HEIGHT;
        }
        let (ink, font) = (visuals.text_color(), FontId::proportional(13.5));
        let count = painter.text(text.right_top(), Align2::RIGHT_TOP, count, font.clone(), ink);
        let mut title = egui::text::LayoutJob::simple_singleline(self.title.into(), font, ink);
        title.wrap = egui::text::TextWrapping::truncate_at_width(count.left() - text.left() - 8.0);
        painter.galley(text.left_top(), painter.layout_job(title), ink);
        let (faint, small) = (visuals.weak_text_color(), FontId::proportional(11.5));
        painter.text(text.left_bottom(), Align2::LEFT_BOTTOM, self.note, small, faint);
        response
    }
}

/// A row that starts a tour when it is clicked, and has the tour's controls under it while that lasts.
fn tour_row(ui: &mut Ui, cx: &mut Context<'_>, subject: Subject, row: Row<'_>, header: &Header) {
    let findings = cx.findings;
    let tour = findings.tour.filter(|tour| tour.subject == subject);
    if row.show(ui, cx, tour.is_some(), Sense::click()).clicked() && row.count > 0 {
        cx.intents.push(if tour.is_some() {
            Intent::Do(Action::NextExample)
        } else {
            Intent::Tour(subject)
        });
    }
    let (Some(tour), Some(Sightings { count: 1.., places })) = (tour, findings.sightings()) else {
        return;
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            cx.control(ui, Action::PreviousExample, Button::new("Back"));
            cx.control(ui, Action::NextExample, Button::new("Next"));
            cx.button(ui, Action::MarkAll);
            if let Some(stop) = tour.stop {
                let [stop, stops] =
                    [stop + 1, places.len()].map(|number| units::count(number as u64));
                style::hint(ui, format!("{stop} of {stops}"));
            }
        });
        if subject != Subject::Unsettled && row.count > places.len() as u64 {
            style::hint(
                ui,
                format!("Only the first {} places are kept.", units::count(places.len() as u64)),
            );
        }
        if let Some((object, rule)) = row.picture {
            object_buttons(ui, cx, object, rule);
        }
        if header.generation != cx.status.generation {
            let label = format!("Return to generation {}", units::brief(&header.generation));
            if ui
                .button(label)
                .on_hover_text("What moves is no longer where it was found")
                .clicked()
            {
                cx.intents.push(Intent::Send(Command::GoTo(header.generation.clone())));
            }
        }
        ui.add_space(4.0);
    });
}

fn object_buttons(ui: &mut Ui, cx: &mut Context<'_>, object: &Object, rule: &Rule) {
    ui.horizontal(|ui| {
        if ui.button("Copy").on_hover_text("To the clipboard, as RLE").clicked() {
            cx.intents.extend(findings::rle(object, rule).map(Intent::CopyText));
        }
        if ui.button("Stamp").on_hover_text("Take it in hand, to place on the board").clicked() {
            let pattern = object.shape.pattern(rule.kind());
            cx.intents.extend(pattern.map(|pattern| Intent::Hold(pattern, rule.clone())));
        }
        let code = Button::new(egui::RichText::new(&object.apgcode).monospace()).truncate();
        if ui.add(code).on_hover_text("Its apgcode; click to copy").clicked() {
            cx.intents.push(Intent::CopyText(object.apgcode.clone()));
        }
    });
}
