//! The drop files that are lines of text, each as its fields' names and values.

use super::{Call, PASSWORD, capitals, first_and_last};

pub(super) type Lines = Vec<(&'static str, String)>;

const PHONE: &str = "555-555-0100";

macro_rules! lines {
    ($($name:literal: $value:expr,)*) => { vec![$(($name, $value.to_string()),)*] };
}

pub(super) fn sfdoors(call: &Call) -> Lines {
    let seconds = u32::from(call.minute_of_day()) * 60;
    lines! {
        "User number": call.user_number,
        "Name": call.caller,
        "Password": PASSWORD,
        "First name": first_and_last(&call.caller).0,
        "Baud, 0 for local": call.callers_baud(),
        "COM port": call.port(),
        "Minutes left": call.minutes_left(),
        "Seconds since midnight": seconds,
        "SPITFIRE's folder": folder(call),
        "ANSI": if call.ansi { "TRUE" } else { "FALSE" },
        "Security": call.security,
        "Uploads": 0,
        "Downloads": 0,
        "Minutes allowed": call.minutes_left(),
        "Logon, in seconds since midnight": seconds,
        "Seconds gained": 0,
        "Sysop next": "FALSE",
        "Front end": "FALSE",
        "Software flow control": "FALSE",
        "Top baud": call.baud,
        "Error correction": "TRUE",
        "Conference": 1,
        "File area": 1,
        "Node": call.node,
        "Files allowed a day": 10,
        "Files today": 0,
        "Bytes allowed a day": 1_024_000,
        "Bytes today": 0,
        "KB uploaded": 0,
        "KB downloaded": 0,
        "Phone": PHONE,
        "City": call.city,
    }
}

pub(super) fn dorinfo(call: &Call) -> Lines {
    let (sysop, caller) = (first_and_last(&call.sysop), first_and_last(&call.caller));
    let lines = lines! {
        "Board": call.board,
        "Sysop's first name": sysop.0,
        "Sysop's last name": sysop.1,
        "Port, COM0 for local": format!("COM{}", call.port()),
        "Line settings": format!("{} BAUD,N,8,1", call.callers_baud()),
        "Network type": 0,
        "Caller's first name": caller.0,
        "Caller's last name": caller.1,
        "City": call.city,
        "ANSI": u8::from(call.ansi),
        "Security": call.security,
        "Minutes left": call.minutes_left(),
        "Last line, which some doors want": -1,
    };
    lines.into_iter().map(|(name, value)| (name, capitals(&value))).collect()
}

pub(super) fn door_sys(call: &Call) -> Lines {
    let today = call.today();
    lines! {
        "Port, COM0: for local": format!("COM{}:", call.port()),
        "Baud": call.callers_baud(),
        "Data bits": 8,
        "Node": call.node,
        "Port speed": call.baud,
        "Screen on": "Y",
        "Printer on": "N",
        "Page bell": "N",
        "Caller alarm": "N",
        "Name": call.caller,
        "City": call.city,
        "Home phone": PHONE,
        "Data phone": PHONE,
        "Password": PASSWORD,
        "Security": call.security,
        "Calls": 1,
        "Date of the last call": today,
        "Seconds left": call.seconds_left,
        "Minutes left": call.minutes_left(),
        "Graphics": if call.ansi { "GR" } else { "NG" },
        "Page length": 24,
        "Expert": "N",
        "Conferences": 1,
        "Conference left": 1,
        "Expiry date": "12/31/99",
        "User number": call.user_number,
        "Protocol": "Z",
        "Uploads": 0,
        "Downloads": 0,
        "KB today": 0,
        "KB allowed": 1000,
        "Birth date": call.birth_date,
        "User files' folder": folder(call),
        "General folder": folder(call),
        "Sysop": call.sysop,
        "Alias": call.alias(),
        "Event time": "00:00",
        "Error correction": "Y",
        "ANSI in NG mode": "N",
        "Record locking": "Y",
        "Colour": 7,
        "Time credit": 0,
        "Date of the last file scan": today,
        "Time of this call": call.clock(),
        "Time of the last call": call.clock(),
        "Files allowed a day": 10,
        "Files today": 0,
        "KB uploaded": 0,
        "KB downloaded": 0,
        "Comment": "None",
        "Doors opened": 0,
        "Messages left": 0,
    }
}

pub(super) fn chain(call: &Call) -> Lines {
    lines! {
        "User number": call.user_number,
        "Alias": capitals(call.alias()),
        "Name": call.caller,
        "Radio call sign": "",
        "Age": 30,
        "Sex": "M",
        "Gold": "0.00",
        "Date of the last call": call.today(),
        "Columns": 80,
        "Rows": 25,
        "Security": call.security,
        "Is the sysop": 0,
        "Is a co-sysop": 0,
        "ANSI": u8::from(call.ansi),
        "Remote": u8::from(!call.local),
        "Seconds left": format!("{}.00", call.seconds_left),
        "Text files' folder": folder(call),
        "Data folder": folder(call),
        "Sysop's log": "SYSOP.LOG",
        "Baud": call.callers_baud(),
        "COM port": call.port(),
        "Board": call.board,
        "Sysop": call.sysop,
        "Logon, in seconds since midnight": u32::from(call.minute_of_day()) * 60,
        "Seconds used": 0,
        "KB uploaded": 0,
        "Uploads": 0,
        "KB downloaded": 0,
        "Downloads": 0,
        "Line settings": "8N1",
    }
}

pub(super) fn callinfo(call: &Call) -> Lines {
    let (today, clock) = (call.today(), call.clock());
    lines! {
        "Name": capitals(&call.caller),
        "Speed, 4 for 19200 and 5 for local": if call.local { 5 } else { 4 },
        "City": call.city,
        "Security": call.security,
        "Minutes left": call.minutes_left(),
        "Colour": if call.ansi { "COLOR" } else { "MONO" },
        "Password": PASSWORD,
        "User number": call.user_number,
        "Minutes used": 0,
        "Time of entering the door": clock,
        "Time and date of this call": format!("{clock} {today}"),
        "Conferences": "A",
        "Files today": 0,
        "Files allowed a day": 10,
        "KB today": 0,
        "KB allowed": 1000,
        "Phone": PHONE,
        "Date and time of the last call": format!("{today} {clock}"),
        "Help level": "NOVICE",
        "Protocol": "All",
        "Date of the last file scan": today,
        "Calls": 1,
        "Page length": 24,
        "Last message read": 0,
        "Uploads": 0,
        "Downloads": 0,
        "Data bits": 8,
        "Where the caller is": if call.local { "LOCAL" } else { "REMOTE" },
        "Port, COM0 for local": format!("COM{}", call.port()),
        "Birth date": call.birth_date,
        "Port speed": call.baud,
        "Already connected": if call.local { "FALSE" } else { "TRUE" },
        "Connection": "Normal Connection",
        "Date and time of the next event": "12/31/99 23:59",
        "Node": call.node,
        "Door number": 1,
    }
}

pub(super) fn doorfile(call: &Call) -> Lines {
    lines! {
        "Alias": call.alias(),
        "ANSI": u8::from(call.ansi),
        "IBM characters": 1,
        "Page length": 24,
        "Baud": call.baud,
        "COM port": call.port(),
        "Minutes left": call.minutes_left(),
        "Name": call.caller,
    }
}

pub(super) fn tribbs(call: &Call) -> Lines {
    lines! {
        "User number": call.user_number,
        "Name": call.caller,
        "Password": PASSWORD,
        "Security": call.security,
        "Expert": "N",
        "ANSI": if call.ansi { "Y" } else { "N" },
        "Minutes left": call.minutes_left(),
        "Phone": PHONE,
        "City": call.city,
        "Birth date": call.birth_date,
        "Node": call.node,
        "COM port": call.port(),
        "Baud, 0 for local": call.callers_baud(),
        "Port speed": call.baud,
        "Hardware flow control": "Y",
        "Error correction": "Y",
        "Board": call.board,
        "Sysop": call.sysop,
        "Alias": call.alias(),
    }
}

/// Synchronet lists its doors after their count. Here there are none.
pub(super) fn xtrn(call: &Call) -> Lines {
    let (irq, address) = match call.com_port {
        2 => (3, "2f8"),
        3 => (4, "3e8"),
        4 => (3, "2e8"),
        _ => (4, "3f8"),
    };
    lines! {
        "Alias": call.alias(),
        "Board": call.board,
        "Sysop": call.sysop,
        "Guru": "The Guru",
        "Control folder": folder(call),
        "Data folder": folder(call),
        "Nodes": call.node,
        "Node": call.node,
        "Seconds left": call.seconds_left,
        "ANSI": if call.ansi { "Yes" } else { "No" },
        "Page length": 24,
        "Credits": 0,
        "Security": call.security,
        "Security for files": call.security,
        "Birth date": call.birth_date,
        "Sex": "M",
        "User number": call.user_number,
        "Phone": PHONE,
        "COM port": call.port(),
        "IRQ": irq,
        "Port address": address,
        "Port speed": call.baud,
        "Hardware flow control": "Yes",
        "Locked speed": "Yes",
        "Modem: set up": "",
        "Modem: special set-up": "",
        "Modem: terminal mode": "",
        "Modem: dial": "",
        "Modem: off hook": "",
        "Modem: answer": "",
        "Status address": 0,
        "Doors listed": 0,
        "Flags 1": "",
        "Flags 2": "",
        "Exemptions": "",
        "Restrictions": "",
        "Expiry date": 0,
        "Address": "",
        "City": call.city,
        "Postal code": "",
        "Flags 3": "",
        "Flags 4": "",
        "Time slices": 0,
        "Name": call.caller,
        "Baud": call.callers_baud(),
        "Programs' folder": folder(call),
        "Text files' folder": folder(call),
        "Temporary folder": folder(call),
        "Board's id": "BBS",
        "Node's settings": 0,
        "Socket": -1,
    }
}

pub(super) fn door32(call: &Call) -> Lines {
    lines! {
        "Line, 0 for local and 1 for serial": u8::from(!call.local),
        "COM port": call.port(),
        "Baud": call.callers_baud(),
        "Software": "Doorwright",
        "User number": call.user_number,
        "Name": call.caller,
        "Alias": call.alias(),
        "Security": call.security,
        "Minutes left": call.minutes_left(),
        "ANSI": u8::from(call.ansi),
        "Node": call.node,
    }
}

fn folder(call: &Call) -> String {
    format!("{}\\", call.home.trim_end_matches('\\'))
}
