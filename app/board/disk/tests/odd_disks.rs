//! Question files that have several names, or are on FAT or on another disk than `.doorwright/`; and access lists.

use rustix::fs::{XattrFlags, getxattr, setxattr};

use super::*;

const WITH_LATE_UPLOAD: &str = "1two? c 1late?d ";

fn on_fat(opened: OpenedBoard) -> OpenedBoard {
    OpenedBoard { disk: opened.disk.linking(|_, _| Err(io::ErrorKind::Unsupported.into())), ..opened }
}

fn with_second_names(opened: OpenedBoard) -> OpenedBoard {
    let root = opened.board.root();
    ["UPLOAD.DAT", "BSDATA.DAT"].iter().for_each(|name| {
        fs::hard_link(root.join("T").join(name), root.join(format!("{name}.2"))).unwrap();
    });
    opened
}

const IN_PLACE: [fn(OpenedBoard) -> OpenedBoard; 2] = [on_fat, with_second_names];

#[test]
fn an_upload_to_the_replaced_file_on_another_disk_is_collected() {
    let live = Live::new(BEFORE);
    let (opened, mut door) = (live.edited(AFTER), live.appender());
    let disk = opened.disk.linking(|from, to| match from.parent() == to.parent() {
        true => fs::hard_link(from, to),
        false => Err(io::ErrorKind::CrossesDevices.into()),
    });
    OpenedBoard { disk, ..opened }.save().unwrap();
    door.write_all(b"1late?d ").unwrap();
    live.open();
    assert_eq!(live.text("T/UPLOAD.DAT"), WITH_LATE_UPLOAD);
}

#[test]
fn a_merge_that_must_be_written_in_place_waits_until_no_door_has_the_file_open() {
    for setting in IN_PLACE {
        let live = Live::new(BEFORE);
        let (mut opened, mut door) = (setting(live.edited(AFTER)), live.appender());
        assert!(opened.save().unwrap_err().to_string().starts_with("T/UPLOAD.DAT: The file is in use"));
        assert!(live.holds(BEFORE) && !live.has_litter());
        door.write_all(b"1late?d ").unwrap();
        drop(door);
        opened.save().unwrap();
        assert_eq!(live.text("T/UPLOAD.DAT"), WITH_LATE_UPLOAD);
    }
}

#[test]
fn an_upload_at_any_moment_of_a_save_in_place_is_kept_once() {
    for (setting, moment) in
        IN_PLACE.into_iter().flat_map(|setting| (0..operations_in_a_save()).map(move |at| (setting, at)))
    {
        let live = Live::new(BEFORE);
        let door = Arc::new(std::sync::Mutex::new(Some(live.path("T/UPLOAD.DAT"))));
        let upload = move || {
            door.lock().unwrap().take().map_or(Ok(()), |path| append_to(&path).write_all(b"1late?d "))
        };
        let during = upload.clone();
        let mut opened =
            setting(live.hooked(AFTER, move |number| if number == moment { during() } else { Ok(()) }));
        opened.save().or_else(|_| opened.save()).unwrap();
        upload().unwrap();
        assert!(live.holds(with_uploads(AFTER, WITH_LATE_UPLOAD)), "{moment}: {:?}", live.texts());
    }
}

#[test]
fn a_door_that_opens_the_file_while_it_is_written_in_place_waits() {
    let live = Live::new(BEFORE);
    let path = live.path("T/UPLOAD.DAT");
    let file = File::options().write(true).open(&path).unwrap();
    in_use::retry(std::time::Duration::from_secs(60), || in_use::keep_others_waiting(&file)).unwrap();
    let door = std::thread::spawn(move || append_to(&path).write_all(b"1late?d "));
    std::thread::sleep(std::time::Duration::from_millis(50));
    file.set_len(0).unwrap();
    drop(file);
    door.join().unwrap().unwrap();
    assert_eq!(live.text("T/UPLOAD.DAT"), "1late?d ");
}

#[test]
fn a_saved_file_keeps_its_access_list() {
    const LIST: &str = "system.posix_acl_access";
    // Its version, then the owner, user 1234, the group, the mask and others, each with what they may do.
    let entries =
        [(1_u32, 6, u32::MAX), (2, 6, 1234), (4, 4, u32::MAX), (16, 6, u32::MAX), (32, 0, u32::MAX)];
    let words = [2].into_iter().chain(entries.into_iter().flat_map(|(who, may, id)| [who | may << 16, id]));
    let list: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    let live = Live::new(BEFORE);
    setxattr(live.path("SF.BAT"), LIST, &list, XattrFlags::empty()).unwrap();
    live.edited(AFTER).save().unwrap();
    let mut kept = vec![0; list.len()];
    getxattr(live.path("SF.BAT"), LIST, &mut kept[..]).unwrap();
    assert_eq!(kept, list);
}
