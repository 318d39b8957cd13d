//! Groups sites by source line, and prints them under it.

use std::collections::BTreeMap;

use clap::builder::styling::{AnsiColor, Style};
use mbvm_jit::Subject;
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::method_name;
use super::sites::Identity;
use super::words::Explanation;
use super::{Site, Sources};

const WIDTH: usize = 100;
/// A line of source is cut after this many characters.
const LONGEST_LINE: usize = 160;
const MOST_COMPILATIONS_NAMED: usize = 3;
/// Cheapest first.
const LOCK_VERDICTS: [&str; 5] = ["elided", "nested", "coarsened", "kept", "interpreted"];
const ALLOCATION_VERDICTS: [&str; 3] = ["removed", "deferred", "allocated"];

/// The sites on one line that have the same story.
pub struct Note<'a> {
    pub site: &'a Site,
    copies: FxHashSet<Identity<'a>>,
    compilations: Vec<&'a str>,
}

pub struct Listing<'a> {
    /// By file and line.
    pub lines: BTreeMap<(usize, u32), Vec<Note<'a>>>,
    hidden: usize,
}

impl Note<'_> {
    /// What the note is about, and in which code unless that is just the line's own method.
    pub fn heading(&self) -> String {
        let mut heading = self.site.what.clone();
        if self.copies.len() > 1 {
            heading += &format!(" ({} times)", self.copies.len());
        }
        if !self.site.is_in_own_code() {
            let (named, others) = self.compilations.split_at(self.compilations.len().min(MOST_COMPILATIONS_NAMED));
            let more = if others.is_empty() { String::new() } else { format!("; and {} more", others.len()) };
            heading += &format!(" [compiled in {}{more}]", named.join("; "));
        }
        heading
    }
}

impl<'a> Listing<'a> {
    /// The locks and allocations among the sites: all, or the user's with one reason for each verdict.
    pub fn new(sites: &'a [Site], sources: &mut Sources, all: bool) -> Listing<'a> {
        let (mut shown, hidden): (Vec<_>, Vec<_>) =
            sites.iter().filter(|site| site.subject != Subject::Call).partition(|site| all || site.is_users());
        // Threads ask for compilations in any order, and the listing should not show which came first.
        shown.sort_by_cached_key(|site| {
            let at = site.shown_at();
            let title = site.compiled_in.as_ref().map(|(_, title)| title);
            (at.method.owner.is_library(), at.method.owner.name(), !site.is_in_own_code(), at.pc, title)
        });
        if !all {
            // Of the compilations with one verdict, one that saw the object's route speaks, or else the line's own.
            let mut speakers = FxHashMap::<_, &Site>::default();
            let key = |site: &'a Site| (site.identity(), site.verdict);
            let rank = |site: &Site| {
                let is_outermost = site.frame + 1 == site.place.len();
                (!site.explanation.route.is_empty(), site.is_in_own_code(), is_outermost, site.explanation.notes.len())
            };
            for &site in &shown {
                let speaker = speakers.entry(key(site)).or_insert(site);
                *speaker = if rank(site) > rank(speaker) { site } else { speaker };
            }
            shown.retain(|&site| std::ptr::eq(speakers[&key(site)], site));
        }
        let (mut lines, mut index) = (BTreeMap::<_, Vec<Note>>::new(), FxHashMap::default());
        for site in shown {
            let line = (sources.file_of(site.shown_at().method.owner), site.line);
            let notes = lines.entry(line).or_default();
            let story =
                (line, site.shown_at().method, site.is_in_own_code(), &site.what, site.verdict, &site.explanation);
            let note = *index.entry(story).or_insert_with(|| {
                notes.push(Note { site, copies: FxHashSet::default(), compilations: Vec::new() });
                notes.len() - 1
            });
            notes[note].copies.insert(site.identity());
            notes[note].compilations.extend(site.compiled_in.as_ref().map(|(_, title)| title.as_str()));
        }
        for note in lines.values_mut().flatten() {
            note.compilations.sort_unstable();
            note.compilations.dedup();
        }
        Listing { lines, hidden: hidden.len() }
    }

    /// For locks and for allocations, how many have each verdict as their costliest.
    pub fn totals(&self) -> [(&'static str, Vec<(&'static str, usize)>); 2] {
        let mut counted = FxHashSet::default();
        let mut count = |&verdict: &&'static str| {
            let notes = self.lines.values().flatten().filter(|note| note.site.verdict == verdict);
            let count = notes.flat_map(|note| &note.copies).filter(|&copy| counted.insert(copy)).count();
            (count > 0).then_some((verdict, count))
        };
        [("Locks", &LOCK_VERDICTS[..]), ("Allocations", &ALLOCATION_VERDICTS)].map(|(name, verdicts)| {
            let mut counts: Vec<_> = verdicts.iter().rev().filter_map(&mut count).collect();
            counts.reverse();
            (name, counts)
        })
    }

    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let digits = self.lines.keys().map(|(_, line)| line.to_string().len()).max().unwrap_or(0);
        let mut page = Page { text: String::new(), colour, digits, advised: FxHashSet::default() };
        let (mut method, mut told) = (None, FxHashMap::default());
        // Methods that were never compiled, such as those that set things up, matter least.
        let compiled = self.lines.values().flatten().filter(|note| note.site.compiled_in.is_some());
        let hot: FxHashSet<_> = compiled.map(|note| note.site.shown_at().method).collect();
        let mut lines = Vec::from_iter(&self.lines);
        lines.sort_by_key(|(_, notes)| !hot.contains(notes[0].site.shown_at().method));
        for (&(file, line), notes) in lines {
            let (source, here) = (&sources.files[file], notes[0].site.shown_at().method);
            if method.replace(here) != Some(here) {
                let is_missing = source.lines.is_empty() && !source.is_library;
                let remark = if is_missing { " (not found; try --source-path)" } else { "" };
                let name = page.paint(Style::new().bold(), &method_name(here));
                page.advised.retain(|&(verdict, _)| verdict == "interpreted");
                page.text += &format!("\n{name} in {}{remark}\n", source.name);
            }
            let code = source.lines.get((line as usize).wrapping_sub(1)).map_or("", |code| code.trim());
            let end = code.char_indices().nth(LONGEST_LINE).map_or(code.len(), |(end, _)| end);
            page.row(&if line == 0 { "?".to_owned() } else { line.to_string() }, &code[..end]);
            for note in notes {
                let Site { verdict, explanation, .. } = note.site;
                page.row("", &format!("  {}: {}", page.paint(style(verdict), verdict), note.heading()));
                match *told.entry((file, explanation)).or_insert(line) {
                    first if first != line && explanation.route.len() + explanation.help.len() > 0 => {
                        page.row("", &format!("    for the same reason as at line {first}"));
                    }
                    _ => page.explain(verdict, explanation),
                }
            }
        }
        page.text += "\n";
        for (name, counts) in self.totals() {
            let count = |(verdict, count): &(&str, usize)| format!("{count} {}", page.paint(style(verdict), verdict));
            let counts = if counts.is_empty() { vec!["none".to_owned()] } else { counts.iter().map(count).collect() };
            page.text += &format!("{name}: {}\n", counts.join(", "));
        }
        if self.hidden > 0 {
            page.text += "--all adds the class library's sites, and the reasons in other compilations.\n";
        }
        page.text.trim_start().to_owned()
    }
}

fn style(verdict: &str) -> Style {
    match verdict {
        "kept" | "allocated" => AnsiColor::Yellow.on_default().bold(),
        "interpreted" => Style::new().bold(),
        _ => AnsiColor::Green.on_default().bold(),
    }
}

struct Page {
    text: String,
    colour: bool,
    digits: usize,
    /// The help that has been given with each verdict in the current method, or anywhere for `interpreted`.
    advised: FxHashSet<(&'static str, String)>,
}

impl Page {
    fn paint(&self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    fn row(&mut self, number: &str, text: &str) {
        let gutter = self.paint(AnsiColor::Blue.on_default(), &format!(" {number:>0$} |", self.digits));
        self.text += format!("{gutter} {text}").trim_end();
        self.text.push('\n');
    }

    fn explain(&mut self, verdict: &'static str, Explanation { reason, route, notes, help }: &Explanation) {
        self.paragraph("", &format!("{reason}{}", if route.is_empty() { "" } else { ":" }));
        route.iter().for_each(|step| self.paragraph("  - ", step));
        notes.iter().for_each(|note| self.paragraph("note: ", note));
        for help in help {
            if self.advised.insert((verdict, help.clone())) {
                self.paragraph("help: ", help);
            }
        }
    }

    /// Wraps the text, with its later rows indented past the label.
    fn paragraph(&mut self, label: &str, text: &str) {
        let room = WIDTH - self.digits - label.len() - "  |     ".len();
        let mut rows: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match rows.last_mut().filter(|row| row.len() + word.len() < room) {
                Some(row) => *row += &format!(" {word}"),
                None => rows.push(word.to_owned()),
            }
        }
        let mut lead = self.paint(AnsiColor::Cyan.on_default(), label);
        for row in rows {
            self.row("", &format!("    {}{row}", std::mem::replace(&mut lead, " ".repeat(label.len()))));
        }
    }
}
