//! Finds the other files that a model names, even if their paths were written on another system.

use crate::base::Source;

/// The search tries at most this many of a path's last components, which bounds the work for a very long path.
const MAX_TRAILING_COMPONENTS: usize = 8;
/// The folders in which textures are often kept, relative to the file that names them.
const USUAL_FOLDERS: [&str; 3] = ["textures", "images", "../textures"];

/// Returns the file that `named_by` means by `written_path`. That is the path as it is written, if such a file exists.
/// Otherwise the end of the path is looked for near `named_by`, in any letter case. If nothing is found, the result is
/// the path as it is written, so that the error can name it.
pub(super) fn locate(named_by: &Source, written_path: &[u8]) -> Source {
    if str::from_utf8(written_path).is_err()
        && let Some(file) = find_by_raw_name(named_by, written_path)
    {
        return file;
    }

    let path = normalize(written_path);
    let literal = named_by.resolve(&path);
    if literal.exists() {
        return literal;
    }
    find_by_end_of_path(named_by, &path).unwrap_or(literal)
}

/// Looks beside `named_by` for a file whose name matches byte for byte, as a name that is not UTF-8 still can.
fn find_by_raw_name(named_by: &Source, written_path: &[u8]) -> Option<Source> {
    named_by.folder().children().into_iter().find(|file| {
        let name = file.path().file_name().unwrap_or_default().as_encoded_bytes();
        matches!(written_path.strip_suffix(name), Some([] | [.., b'/' | b'\\']))
    })
}

/// Removes the spaces and quotes around a path, and gives it forward slashes.
fn normalize(written_path: &[u8]) -> String {
    let path = String::from_utf8_lossy(written_path).trim().trim_matches('"').replace('\\', "/");
    // On Windows, two leading slashes would reach another machine. Blender uses them to mean "beside this file".
    if path.starts_with("//") { path.trim_start_matches('/').to_owned() } else { path }
}

/// For `C:/art/wood.png`, this tries `art/wood.png`, then `wood.png`, then `textures/wood.png`, and so on.
fn find_by_end_of_path(named_by: &Source, path: &str) -> Option<Source> {
    let components: Vec<&str> = path.split('/').collect();
    let file_name = components[components.len() - 1];
    let first_start = components.len().saturating_sub(MAX_TRAILING_COMPONENTS);
    let endings = (first_start..components.len()).map(|start| components[start..].join("/"));
    let in_usual_folders = USUAL_FOLDERS.map(|folder| format!("{folder}/{file_name}"));

    let nearby_paths = endings.clone().chain(in_usual_folders);
    let nearby_files = nearby_paths.filter_map(|relative| find_in_any_case(named_by.folder(), &relative));
    // In a hand-out, a file that was named by its absolute path is packed under the end of that path.
    let packed_files = endings.filter_map(|ending| {
        let (archive, _) = named_by.packed()?;
        find_in_any_case(archive, &ending)
    });
    nearby_files.chain(packed_files).find(|file| named_by.may_name(file))
}

/// Follows a relative path from a folder to a file, and ignores the case of ASCII letters.
fn find_in_any_case(folder: Source, relative_path: &str) -> Option<Source> {
    let mut current = folder;
    for component in relative_path.split('/') {
        current = match component {
            "." => current,
            ".." => current.folder(),
            name => child_in_any_case(&current, name)?,
        };
    }
    if current.stamp().is_folder { None } else { Some(current) }
}

fn child_in_any_case(folder: &Source, name: &str) -> Option<Source> {
    let is_ordinary_name = !name.is_empty() && !name.contains(':');
    if is_ordinary_name && folder.join(name).exists() {
        return Some(folder.join(name));
    }
    folder.children().into_iter().find(|child| child.file_name().eq_ignore_ascii_case(name))
}
