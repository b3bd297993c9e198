package zipper.spark.catalog;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.AclEntryScope;
import org.apache.hadoop.fs.permission.AclUtil;
import org.apache.hadoop.fs.permission.FsPermission;
import zipper.diagnostics.Log;
import zipper.machine.AccessLists;
import zipper.rows.Partitions;

/** Passes on who may use a table's folders and files: mode, group and access control list. */
record FolderAccess(FileSystem files) {
    private static final int FILE_BITS = 0666;

    /** Makes a folder, and the files in it, like another folder and its files. */
    void giveTree(Path model, Path target) throws IOException {
        if (files.exists(model) && files.exists(target)) {
            FileStatus folder = files.getFileStatus(model);
            FileStatus file = Stream.of(files.listStatus(model))
                    .filter(status -> status.isFile()
                            && !Partitions.isHidden(status.getPath().getName()))
                    .findFirst()
                    .orElse(folder);
            give(folder, files.getFileStatus(target));
            for (FileStatus inner : files.listStatus(target)) {
                if (inner.isFile()) {
                    give(file, inner);
                }
            }
        }
    }

    /** Only the owner may, so a folder or lock that several users share is left to that one. */
    void offer(Path model, Path target) throws IOException {
        try {
            give(files.getFileStatus(model), files.getFileStatus(target));
        } catch (IOException notTheOwner) {
            Log.detail(target + " keeps its permissions: " + notTheOwner.getMessage());
        }
    }

    void give(FileStatus model, FileStatus target) throws IOException {
        Path path = target.getPath();
        boolean alike = model.isFile() == target.isFile();
        FsPermission mode = alike
                ? model.getPermission()
                : new FsPermission((short) (model.getPermission().toShort() & FILE_BITS));
        if (!target.getGroup().equals(model.getGroup())) {
            files.setOwner(path, null, model.getGroup());
        }
        if (model.hasAcl()) {
            List<AclEntry> entries = new ArrayList<>(AclUtil.getAclFromPermAndEntries(
                    mode, files.getAclStatus(model.getPath()).getEntries()));
            entries.removeIf(entry -> target.isFile() && entry.getScope() == AclEntryScope.DEFAULT);
            files.setAcl(path, entries);
        } else if (target.hasAcl()) {
            files.removeAcl(path);
        } else if (alike && "file".equals(path.toUri().getScheme())) {
            AccessLists.Presence list = givePosixList(new File(model.getPath().toUri()), new File(path.toUri()));
            mode = new FsPermission((short) list.safeMode(mode.toShort()));
        }
        if (target.hasAcl() || target.getPermission().toShort() != mode.toShort()) {
            files.setPermission(path, mode);
        }
    }

    /** Hadoop sees none on a local disk. */
    private static AccessLists.Presence givePosixList(File model, File target) throws IOException {
        AccessLists.Presence list = AccessLists.onAny(model.toPath(), target.toPath());
        if (list != AccessLists.Presence.PRESENT) {
            return list;
        }
        if (target.isDirectory()) {
            AccessLists.copyToFolder(model.toPath(), target.toPath(), new File(target, "_permissions").toPath());
        } else {
            AccessLists.copyToFile(model.toPath(), target.toPath());
        }
        return list;
    }
}
