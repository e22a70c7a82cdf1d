//! What goes to standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// Shows an error; one in a text file comes with its line.
pub fn error(error: &anyhow::Error) {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match error.downcast_ref::<emberlay_assets::Error>() {
        Some(error) => file_error(error),
        None if error.downcast_ref().is_some_and(is_closed_pipe) => {}
        None => show(&[Group::with_title(Level::ERROR.primary_title(format!("{error:#}")))]),
    }
}

pub fn warning(message: impl Display) {
    show(&[Group::with_title(Level::WARNING.primary_title(message.to_string()))]);
}

fn file_error(error: &emberlay_assets::Error) {
    let cause = error.root_cause();
    // The first fault is the one to mend. If that has no line, the place that names its file does.
    let placed = if cause.location().is_some() { cause } else { error };
    let mut report = Group::with_title(Level::ERROR.primary_title(placed.to_string()));
    if let Some(location) = placed.location().filter(|location| !location.excerpt.is_empty()) {
        let line = Snippet::source(&location.excerpt).line_start(location.line);
        report = report.element(line.annotation(AnnotationKind::Primary.span(location.highlight.clone())));
    }
    if let Some(location) = error.location().filter(|_| placed != error) {
        let naming = Origin::path(error.path().to_string_lossy()).line(location.line).char_column(location.column);
        show(&[report, Level::NOTE.secondary_title("that file is named here").element(naming)]);
    } else {
        show(&[report]);
    }
}

fn show(report: &[Group]) {
    // There is nowhere left to say that this failed.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(report));
}

/// Passes on what the Emberlay crates log, such as that a budget was reached.
pub fn show_library_warnings() {
    struct Warnings;

    impl log::Log for Warnings {
        fn enabled(&self, metadata: &log::Metadata) -> bool {
            metadata.target().starts_with("emberlay")
        }

        fn log(&self, record: &log::Record) {
            if self.enabled(record.metadata()) {
                warning(record.args());
            }
        }

        fn flush(&self) {}
    }

    if log::set_logger(&Warnings).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
}
