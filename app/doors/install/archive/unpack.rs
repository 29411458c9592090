//! ZIP, ARJ and LZH, each through its library.

use std::io::{Cursor, Read};

use delharc::LhaDecodeReader;
use delharc::header::LhaHeader;
use delharc::header::ext::{EXT_HEADER_FILENAME, EXT_HEADER_PATH, EXT_HEADER_UNIX_PERM};
use doorwright_formats::dos::cp437;
use memchr::memmem;
use unarj_rs::arj_archive::ArjArchieve;
use unarj_rs::local_file_header::FileType;
use zip::ZipArchive;

use super::Archive;
use crate::board::Refusal;
use crate::board::disk::log::unless_it_panics;

/// A self-extracting ARJ or LZH archive starts within this many bytes of the program.
const LONGEST_EXTRACTOR: usize = 64 << 10;
const ENCRYPTED: &str = "is encrypted. Unpack the archive with its password, and install the folder.";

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
    let is_zip = memmem::find(tail, b"PK\x05\x06").is_some() && ZipArchive::new(Cursor::new(bytes)).is_ok();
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

fn zip(archive: &mut Archive, bytes: &[u8]) -> Result<(), Refusal> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(archive, error))?;
    if zip.has_duplicate_names() {
        return Err(archive.refuse("Two of its files have the same name."));
    }
    let entries = (0..zip.len()).filter_map(|index| zip.by_index_data(index).ok());
    let sizes: Vec<_> = entries.filter(|entry| !entry.is_dir()).map(|entry| entry.size()).collect();
    archive.check_room(sizes.len(), sizes.iter().fold(0, |sum, size| size.saturating_add(sum)))?;
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(|error| damaged(archive, error))?;
        let (name, size) =
            (entry.name().map_err(|error| damaged(archive, error))?.into_owned(), entry.size());
        if entry.is_symlink() {
            return Err(archive.refuse_link(&name));
        } else if entry.encrypted() {
            return Err(archive.refuse_entry(&name, ENCRYPTED));
        } else if entry.is_dir() {
            archive.add_folder(&name)?;
            continue;
        }
        match zip.by_index(index) {
            Ok(file) => archive.add_file(&name, size, || read_promised(file, size))?,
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
                archive.add_file(&name, header.original_size.into(), || arj.read(&header))?;
                continue;
            }
            FileType::Directory => archive.add_folder(&name)?,
            _ => {}
        }
        arj.skip(&header).map_err(|error| damaged(archive, error))?;
    }
    Ok(())
}

fn lzh(archive: &mut Archive, bytes: &[u8]) -> Result<(), Refusal> {
    let mut lzh = LhaDecodeReader::new(bytes).map_err(|error| damaged(archive, error))?;
    loop {
        let header = lzh.header();
        let (name, size) = (lzh_name(header), header.original_size);
        let is_link = |extra: &[u8]| match extra {
            [EXT_HEADER_UNIX_PERM, low, high, ..] => {
                u16::from_le_bytes([*low, *high]) & 0o170_000 == 0o120_000
            }
            _ => false,
        };
        if header.iter_extra().any(is_link) {
            return Err(archive.refuse_link(&name));
        } else if header.is_directory() {
            archive.add_folder(&name)?;
        } else if !lzh.is_decoder_supported() {
            return Err(unknown_method(archive, &name));
        } else {
            archive.add_file(&name, size, || {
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
