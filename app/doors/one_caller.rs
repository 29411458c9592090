//! A batch file that lets one caller at a time into a door.

use doorwright_formats::DosPath;

/// In the door's folder. It is given the node's number, and then whatever its commands need.
pub const FILE_NAME: &str = "ONEUSER.BAT";

/// Each node has a flag of its own, so one that a crash left behind is cleared by that node's next caller.
pub fn batch_file(folder: &DosPath, commands: &[String]) -> Vec<String> {
    let own = format!(r"{folder}\NODE%1.USE");
    let before = [
        "@ECHO OFF".to_owned(),
        "REM Lets one caller in at a time. The first argument is the node's number.".to_owned(),
        format!("IF EXIST {own} DEL {own}"),
        format!(r"IF EXIST {folder}\NODE*.USE GOTO DONE"),
        format!("ECHO In use> {own}"),
    ];
    [&before, commands, &[format!("DEL {own}"), ":DONE".to_owned()]].concat()
}
