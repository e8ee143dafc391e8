//! The flags `-f` and `-F`, whose files keep their order on the command line.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

/// The id, the short flag and the help of each.
const FLAGS: [(&str, char, &str); 2] = [
    (
        "file_list",
        'f',
        "Read this list of files, folders and macros; its paths start from the current folder",
    ),
    ("relative_list", 'F', "The same, with paths that start from the list's own folder"),
];

/// Each list, and the folder that its paths start from if that is not its own.
#[derive(Clone, Debug, Default)]
pub struct Lists(pub Vec<(PathBuf, Option<PathBuf>)>);

impl clap::FromArgMatches for Lists {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut placed = Vec::new();
        for (id, short, _) in FLAGS {
            let paths = matches.get_many::<PathBuf>(id).into_iter().flatten();
            let lists = paths.map(|path| (path.clone(), (short == 'f').then(PathBuf::new)));
            placed.extend(matches.indices_of(id).into_iter().flatten().zip(lists));
        }
        placed.sort();
        Ok(Self(placed.into_iter().map(|it| it.1).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|lists| *self = lists)
    }
}

impl clap::Args for Lists {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(id, short, help)| {
            let flag = Arg::new(id).short(short).long(if short == 'f' {
                "file-list"
            } else {
                "relative-list"
            });
            flag.value_name("FILE")
                .action(ArgAction::Append)
                .value_parser(value_parser!(PathBuf))
                .help(help)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
