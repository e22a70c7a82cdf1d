//! What goes to standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use emberlay_headless::{
    backend::BackendError,
    input::{OpenError, error_to_mend},
};

/// Shows an error; one in a text file comes with its line.
pub fn error(error: &anyhow::Error) {
    let in_file = match error.downcast_ref() {
        Some(OpenError::Asset(error)) => Some(error),
        _ => error.downcast_ref(),
    };
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if let Some(error) = in_file {
        file_error(error);
    } else if !io_errors.any(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        let advice = error.downcast_ref().map_or("", backend_advice);
        show(&[Group::with_title(Level::ERROR.primary_title(format!("{error:#}{advice}")))]);
    }
}

fn backend_advice(error: &BackendError) -> &'static str {
    match error {
        BackendError::NoGpu(_) => "; --backend cpu needs none",
        BackendError::NoGpuForShaders(_) | BackendError::TooLargeForShaders | BackendError::ShaderRefused(_) => {
            "; --backend cpu draws it without its shaders"
        }
        BackendError::Gpu(_) | BackendError::Cpu(_) => "",
    }
}

pub fn warning(message: impl Display) {
    show(&[Group::with_title(Level::WARNING.primary_title(message.to_string()))]);
}

fn file_error(error: &emberlay_assets::Error) {
    let placed = error_to_mend(error);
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
