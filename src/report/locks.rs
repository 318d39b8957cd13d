//! The page's table of the locks that threads waited for longest.

use std::collections::BTreeMap;

use mbvm_runtime::Times;

use super::escape;
use crate::profile::text::{duration, grouped};
use crate::profile::{HotLock, Place};

const MOST_LOCKS: usize = 10;
const MOST_PLACES: usize = 3;

/// `files` has the index of each of the program's classes' source, which the places link to.
pub fn section(locks: &[HotLock], files: &BTreeMap<&str, usize>) -> String {
    let places = |places: &[(Option<Place>, Times)]| {
        let link = |place: &Place| match files.get(place.class) {
            Some(file) => {
                let (name, line) = (escape(place.file.unwrap_or_default()), place.line);
                format!("<a href=\"#f{file}-{line}\">{name}:{line}</a>")
            }
            None => escape(&place.to_string()),
        };
        places
            .iter()
            .filter_map(|(place, _)| place.as_ref())
            .take(MOST_PLACES)
            .map(link)
            .collect::<Vec<_>>()
            .join("<br>")
    };
    let row = |lock: &HotLock| {
        let (title, Times { count, total_ns, .. }) = (escape(&lock.title()), lock.waits);
        let cells = [title, duration(total_ns), grouped(count), places(&lock.waiters), places(&lock.holders)];
        format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"))
    };
    let rows: String = locks.iter().take(MOST_LOCKS).map(row).collect();
    let heading = "<tr><th>Lock</th><th>Blocked</th><th>Waits</th><th>Waiters at</th><th>Holder at</th></tr>";
    let body = match locks.len() {
        0 => "<p>No thread had to wait for a lock.</p>".to_owned(),
        1..=MOST_LOCKS => format!("<table>{heading}\n{rows}</table>"),
        count => format!("<table>{heading}\n{rows}</table><p>And {} more.</p>", count - MOST_LOCKS),
    };
    format!("<section id=\"locks\"><h2>Hot locks</h2>{body}</section>\n")
}
