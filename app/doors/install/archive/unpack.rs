//! ZIP, ARJ and LZH, each through its library.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use delharc::LhaDecodeReader;
use delharc::header::ext::{EXT_HEADER_FILENAME, EXT_HEADER_PATH, EXT_HEADER_UNIX_PERM};
use delharc::header::{LhaHeader, TimestampResult};
use doorwright_formats::dos::cp437;
use memchr::memmem;
use unarj_rs::arj_archive::ArjArchieve;
use unarj_rs::local_file_header::{FileType, LocalFileHeader};
use unarj_rs::main_header::HostOS;
use zip::ZipArchive;

use super::Archive;
use crate::board::disk::log::unless_it_panics;
use crate::board::{FileMarks, Refusal};

/// A self-extracting ARJ or LZH archive starts within this many bytes of the program.
const LONGEST_EXTRACTOR: usize = 64 << 10;
const ENCRYPTED: &str = "is encrypted. Unpack the archive with its password, and install the folder.";
const ZIP_END: &[u8] = b"PK\x05\x06";

// DOS's attributes.
const READ_ONLY: u32 = 0x01;
const VOLUME_LABEL: u32 = 0x08;
const FOLDER: u32 = 0x10;

/// A format, with the bytes from where its archive starts.
enum PackedAs<'a> {
    Zip(&'a [u8]),
    Arj(&'a [u8]),
    Lzh(&'a [u8]),
}

/// Whether `bytes` are an archive that can be unpacked, or a program that unpacks itself.
pub fn is_archive(bytes: &[u8]) -> bool {
    unless_it_panics(|| recognise(bytes)).flatten().is_some()
}

pub(super) fn into(archive: &mut Archive, bytes: &[u8]) -> Result<(), Refusal> {
    // The libraries index past the end of some damaged headers.
    let unpacked = unless_it_panics(|| match recognise(bytes) {
        Some(PackedAs::Zip(bytes)) => zip(archive, bytes),
        Some(PackedAs::Arj(bytes)) => arj(archive, bytes),
        Some(PackedAs::Lzh(bytes)) => lzh(archive, bytes),
        None => Err(archive.refuse(
            "This is not a ZIP, ARJ or LZH archive. Unpack it with another program, and install the folder.",
        )),
    });
    unpacked.unwrap_or_else(|| Err(damaged(archive, "its headers make no sense")))
}

fn recognise(bytes: &[u8]) -> Option<PackedAs<'_>> {
    match bytes {
        [_, _, b'-', b'l', b'h' | b'z', _, b'-', ..] => Some(PackedAs::Lzh(bytes)),
        [b'P', b'K', 0..=7 | b'0', ..] => Some(PackedAs::Zip(bytes)),
        [0x60, 0xEA, ..] => Some(PackedAs::Arj(bytes)),
        [b'M', b'Z', ..] => after_extractor(bytes),
        _ => None,
    }
}

fn after_extractor(bytes: &[u8]) -> Option<PackedAs<'_>> {
    let head = bytes.get(..LONGEST_EXTRACTOR).unwrap_or(bytes);
    let tail = bytes.get(bytes.len().saturating_sub(LONGEST_EXTRACTOR)..)?;
    let starts = |mark: &'static [u8], before: usize| {
        memmem::find_iter(head, mark).filter_map(move |at| bytes.get(at.checked_sub(before)?..))
    };
    let is_zip = memmem::find(tail, ZIP_END).is_some()
        && ZipArchive::new(Cursor::new(with_true_comment_length(bytes))).is_ok();
    let arj = || starts(b"\x60\xEA", 0).find(|rest| ArjArchieve::new(Cursor::new(rest)).is_ok());
    let lzh = || starts(b"-lh", 2).find(|rest| LhaDecodeReader::new(*rest).is_ok());
    is_zip
        .then_some(PackedAs::Zip(bytes))
        .or_else(|| arj().map(PackedAs::Arj))
        .or_else(|| lzh().map(PackedAs::Lzh))
}

fn damaged(archive: &Archive, cause: impl std::fmt::Display) -> Refusal {
    archive.refuse(format!("The archive is damaged or cut short ({cause}). Get another copy."))
}

fn unknown_method(archive: &Archive, entry: &str) -> Refusal {
    let fault = "is packed in a way that Doorwright cannot read. Unpack the archive, and install the folder.";
    archive.refuse_entry(entry, fault)
}

/// Reads at most one byte more than `size`: enough to notice a wrong size, without unpacking without limit.
fn read_promised(reader: impl Read, size: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize);
    reader.take(size + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Boards that put their own comment on a ZIP often left it shorter than its length says.
fn with_true_comment_length(bytes: &[u8]) -> Cow<'_, [u8]> {
    let too_long = |at: usize| {
        let (stated, comment) = bytes.get(at..)?.split_first_chunk()?;
        Some((at, u16::try_from(comment.len()).ok().filter(|length| *length < u16::from_le_bytes(*stated))?))
    };
    match memmem::rfind(bytes, ZIP_END).and_then(|end| too_long(end + 20)) {
        Some((at, length)) if ZipArchive::new(Cursor::new(bytes)).is_err() => {
            [&bytes[..at], &length.to_le_bytes(), &bytes[at + 2..]].concat().into()
        }
        _ => bytes.into(),
    }
}

fn zip(archive: &mut Archive, bytes: &[u8]) -> Result<(), Refusal> {
    let mut zip = ZipArchive::new(Cursor::new(with_true_comment_length(bytes)))
        .map_err(|error| damaged(archive, error))?;
    if zip.has_duplicate_names() {
        return Err(archive.refuse("Two of its files have the same name."));
    }
    let entries = (0..zip.len()).filter_map(|index| zip.by_index_data(index).ok());
    let sizes: Vec<_> = entries.filter(|entry| !entry.is_dir()).map(|entry| entry.size()).collect();
    archive.check_room(sizes.len(), sizes.iter().fold(0, |sum, size| size.saturating_add(sum)))?;
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(|error| damaged(archive, error))?;
        let name = entry.name().map_or_else(|_| cp437::decode(entry.name_raw()), Cow::into_owned);
        // Unix keeps its mode in the upper half.
        let (size, attributes, mode) =
            (entry.size(), entry.external_attributes(), entry.external_attributes() >> 16);
        let is_marked = |attribute| size == 0 && attributes & attribute != 0;
        let read_only = attributes & READ_ONLY != 0 || mode & 0o444 != 0 && mode & 0o222 == 0;
        let marks = entry.last_modified().map_or(FileMarks::new(None, read_only), |time| {
            let rest = [time.month(), time.day(), time.hour(), time.minute(), time.second()];
            FileMarks::of_dos_time(time.year(), rest, read_only)
        });
        if is_marked(VOLUME_LABEL) {
            continue;
        } else if entry.is_symlink() {
            return Err(archive.refuse_link(&name));
        } else if entry.encrypted() {
            return Err(archive.refuse_entry(&name, ENCRYPTED));
        } else if entry.is_dir() || is_marked(FOLDER) || size == 0 && mode & 0o170_000 == 0o040_000 {
            archive.add_folder(&name)?;
            continue;
        }
        match zip.by_index(index) {
            Ok(file) => drop(archive.add_file(&name, size, marks, || read_promised(file, size))?),
            Err(zip::result::ZipError::CompressionMethodNotSupported(_)) => {
                return Err(unknown_method(archive, &name));
            }
            Err(error) => return Err(archive.damaged(&name, error)),
        }
    }
    Ok(())
}

fn arj(archive: &mut Archive, bytes: &[u8]) -> Result<(), Refusal> {
    /// How ARJ for Unix stores links and devices.
    const UNIX_SPECIAL: FileType = FileType::Unknown(6);
    let mut arj = ArjArchieve::new(Cursor::new(bytes)).map_err(|error| damaged(archive, error))?;
    while let Some(header) = arj.get_next_entry().map_err(|error| damaged(archive, error))? {
        // The library gives each byte of a name as one character.
        let name = cp437::decode(&header.name.chars().map(|c| c as u8).collect::<Vec<_>>());
        match header.file_type {
            _ if header.is_garbled() => return Err(archive.refuse_entry(&name, ENCRYPTED)),
            _ if header.is_volume() || header.is_ext_file() => {
                return Err(archive.refuse(
                    "This is one part of a split archive. Unpack all the parts, and install the folder.",
                ));
            }
            _ if header.compressed_size as usize > bytes.len() => {
                return Err(archive.damaged(&name, "cut short"));
            }
            UNIX_SPECIAL => return Err(archive.refuse_link(&name)),
            FileType::Binary | FileType::Text7Bit => {
                let path =
                    archive.add_file(&name, header.original_size.into(), arj_marks(&header), || {
                        arj.read(&header)
                    })?;
                let is_text = header.file_type == FileType::Text7Bit;
                if let Some(text) = path.filter(|_| is_text).and_then(|path| archive.files.get_mut(&path)) {
                    *text = with_carriage_returns(text).into();
                }
                continue;
            }
            FileType::Directory => archive.add_folder(&name)?,
            _ => {}
        }
        arj.skip(&header).map_err(|error| damaged(archive, error))?;
    }
    Ok(())
}

/// ARJ's text mode stores each CR LF as LF alone.
fn with_carriage_returns(text: &[u8]) -> Vec<u8> {
    let parts = text.split_inclusive(|byte| *byte == b'\n').flat_map(|line| match line.strip_suffix(b"\n") {
        Some(start) if !start.ends_with(b"\r") => [start, b"\r\n"],
        _ => [line, b""],
    });
    parts.flatten().copied().collect()
}

fn arj_marks(header: &LocalFileHeader) -> FileMarks {
    let (time, mode) = (header.date_time_modified, u32::from(header.file_access_mode));
    let rest = [time.month(), time.day(), time.hour(), time.minute(), time.second()];
    if !matches!(header.host_os, HostOS::Unix) {
        return FileMarks::of_dos_time(time.year(), rest, mode & READ_ONLY != 0);
    }
    // ARJ for Unix stores seconds since 1970, which the library has taken apart as if they were a DOS time.
    let [month, day, hour, minute, second] = rest.map(i64::from);
    let seconds = (i64::from(time.year()) - 1980) << 25
        | month << 21
        | day << 16
        | hour << 11
        | minute << 5
        | (second / 2);
    FileMarks::new(Some(seconds), mode & 0o222 == 0)
}

fn lzh_marks(header: &LhaHeader, read_only: bool) -> FileMarks {
    match header.parse_last_modified() {
        TimestampResult::Utc(time) => FileMarks::new(Some(time.timestamp()), read_only),
        _ => {
            let bits = |from: u32, count: u32| (header.last_modified >> from & ((1 << count) - 1)) as u8;
            let rest = [bits(21, 4), bits(16, 5), bits(11, 5), bits(5, 6), bits(0, 5) * 2];
            FileMarks::of_dos_time(1980 + u16::from(bits(25, 7)), rest, read_only)
        }
    }
}

fn lzh(archive: &mut Archive, bytes: &[u8]) -> Result<(), Refusal> {
    let mut lzh = LhaDecodeReader::new(bytes).map_err(|error| damaged(archive, error))?;
    loop {
        let header = lzh.header();
        let (name, size) = (lzh_name(header), header.original_size);
        let mode = header.iter_extra().find_map(|extra| match extra {
            [EXT_HEADER_UNIX_PERM, low, high, ..] => Some(u16::from_le_bytes([*low, *high])),
            _ => None,
        });
        let attributes = u32::from(header.msdos_attrs.bits());
        let marks = lzh_marks(header, mode.map_or(attributes & READ_ONLY != 0, |mode| mode & 0o222 == 0));
        if mode.is_some_and(|mode| mode & 0o170_000 == 0o120_000) {
            return Err(archive.refuse_link(&name));
        } else if header.is_directory() {
            archive.add_folder(&name)?;
        } else if !lzh.is_decoder_supported() {
            return Err(unknown_method(archive, &name));
        } else {
            archive.add_file(&name, size, marks, || {
                let bytes = read_promised(&mut lzh, size)?;
                lzh.crc_check()?;
                Ok(bytes)
            })?;
        }
        if !lzh.next_file().map_err(|error| damaged(archive, error))? {
            return Ok(());
        }
    }
}

/// The name as it was stored. The library's own drops `..` in silence, which would hide a bad archive.
fn lzh_name(header: &LhaHeader) -> String {
    let extra = |kind: u8| header.iter_extra().find_map(|extra| extra.strip_prefix(&[kind]));
    let name = extra(EXT_HEADER_FILENAME).unwrap_or(&header.filename);
    let folder = extra(EXT_HEADER_PATH).filter(|folder| !folder.is_empty());
    let path = folder.map_or_else(|| name.to_vec(), |folder| [folder, b"/", name].concat());
    cp437::decode(&path.iter().map(|&byte| if byte == 0xFF { b'/' } else { byte }).collect::<Vec<_>>())
}
