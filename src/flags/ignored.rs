//! HotSpot's flags that have no meaning here. They are accepted so that a command line works unchanged.

use super::value::Value;

/// Flags that are meaningless for one reason. The lists are separated by spaces.
pub struct Ignored {
    pub reason: &'static str,
    /// `-XX:+Name`
    pub switches: &'static str,
    /// `-XX:Name=value`
    pub valued: &'static str,
    /// Other options. One that ends in `:` may be followed by anything, or stand without its colon.
    pub options: &'static str,
}

pub const IGNORED: &[Ignored] = &[
    Ignored {
        reason: "Every flag is available without unlocking",
        switches: "UnlockDiagnosticVMOptions UnlockExperimentalVMOptions",
        valued: "",
        options: "",
    },
    Ignored {
        reason: "There is one collector, and only its sizes can be set",
        switches: "UseSerialGC UseParallelGC UseParallelOldGC UseParNewGC UseConcMarkSweepGC UseG1GC UseZGC \
                   UseShenandoahGC UseEpsilonGC UseAdaptiveSizePolicy UseStringDeduplication UseTLAB UseNUMA \
                   UseCondCardMark AlwaysPreTouch UseLargePages UseTransparentHugePages",
        valued: "ParallelGCThreads ConcGCThreads MaxGCPauseMillis NewRatio SurvivorRatio MaxTenuringThreshold \
                 MaxRAMPercentage InitialRAMPercentage",
        options: "",
    },
    Ignored {
        reason: "There is one compiler, on one thread",
        switches: "TieredCompilation AggressiveOpts UseCountedLoopSafepoints OptimizeStringConcat UseSuperWord",
        valued: "TieredStopAtLevel CICompilerCount ReservedCodeCacheSize InlineSmallCode LoopUnrollLimit",
        options: "-server -client -d64",
    },
    Ignored {
        reason: "Objects have one layout, with 4-byte references",
        switches: "UseCompressedOops UseCompressedClassPointers UseCompactObjectHeaders",
        valued: "",
        options: "",
    },
    Ignored {
        reason: "Classes are always verified and never unloaded, and there are no modules or shared archives",
        switches: "",
        valued: "MetaspaceSize MaxMetaspaceSize PermSize MaxPermSize",
        options: "-noverify -Xverify: -Xnoclassgc -Xshare: --enable-preview -esa -dsa",
    },
    Ignored {
        reason: "There are no such logs, dumps or counters",
        switches: "PrintGC PrintGCDetails PrintGCTimeStamps HeapDumpOnOutOfMemoryError UsePerfData \
                   OmitStackTraceInFastThrow ShowCodeDetailsInExceptionMessages",
        valued: "HeapDumpPath",
        options: "-verbose: -Xlog: -Xloggc:",
    },
];

/// Options for modules, which take their operand after `=` or as the next word.
pub const MODULE_OPTIONS: [&str; 3] = ["--add-exports", "--add-opens", "--add-modules"];

/// The ignored `-XX` flags.
pub fn all() -> impl Iterator<Item = (&'static str, &'static Value)> {
    IGNORED.iter().flat_map(|group| {
        let switches = group.switches.split_whitespace().map(|name| (name, &Value::Ignored { is_switch: true }));
        switches.chain(group.valued.split_whitespace().map(|name| (name, &Value::Ignored { is_switch: false })))
    })
}

pub fn value_of(name: &str) -> Option<&'static Value> {
    all().find(|(known, _)| *known == name).map(|(_, value)| value)
}

/// Whether `word` is an ignored option other than a `-XX` flag.
pub fn is_option(word: &str) -> bool {
    IGNORED.iter().flat_map(|group| group.options.split_whitespace()).any(|known| match known.strip_suffix(':') {
        Some(bare) => word == bare || word.starts_with(known),
        None => word == known,
    })
}
