package cardslsp;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The static fields that the game has touched, through which one test class can affect another. */
final class StaticFields {
  private final Map<Field, Watched> watched = new ConcurrentHashMap<>();

  /** Code may name a field through any class that inherits it. */
  private final Map<String, Optional<Watched>> byName = new ConcurrentHashMap<>();

  /** One field, with what it held when the present test class began, or when it was first seen. */
  static final class Watched {
    final String owner;
    final String name;
    private final Field field;

    /** Only the game's own values are hashed. libGDX's change with every frame. */
    private final boolean isOfGame;

    private volatile Object value;
    private volatile long contents;
    private volatile boolean isWritten;
    private volatile boolean wasLeft;

    Watched(Field field) {
      this.field = field;
      owner = field.getDeclaringClass().getName().replace('.', '/');
      name = owner + "." + field.getName();
      var source = field.getDeclaringClass().getProtectionDomain().getCodeSource();
      isOfGame = source != null && String.valueOf(source.getLocation()).endsWith("/");
      // A library sets its fields unseen, so whatever one holds counts as set by this test class.
      if (isOfGame || Modifier.isFinal(field.getModifiers())) {
        look();
      }
    }

    /** Whether it still holds what it held before this test class. */
    boolean isInherited() {
      return !isWritten && isSame(read(), value);
    }

    boolean hasEverChanged() {
      return isWritten || wasLeft;
    }

    void markWritten() {
      isWritten = true;
    }

    /** A value that is written again counts, since other cards might have made it another. */
    private void addChangeTo(Usage usage) {
      Object oldValue = value;
      long oldContents = contents;
      look();
      if (isWritten || !isSame(value, oldValue) || contents != oldContents) {
        (value == null ? usage.clears : usage.writes).add(name);
        wasLeft |= value != null || oldValue != null;
      }
      isWritten = false;
    }

    private void look() {
      value = read();
      contents = isOfGame ? Contents.hashOf(value) : 0;
    }

    private boolean isSame(Object one, Object other) {
      return field.getType().isPrimitive() ? Objects.equals(one, other) : one == other;
    }

    private Object read() {
      try {
        return field.get(null);
      } catch (IllegalAccessException | LinkageError ofBrokenClass) {
        return null;
      }
    }
  }

  /** For a name such as `game/Cache.cards`. Null if there is no such field that can be read. */
  Watched named(String name) {
    Optional<Watched> known = byName.get(name);
    if (known == null) {
      known = find(name).filter(field -> !isTableOfTypes(field)).map(this::watch);
      byName.put(name, known);
    }
    return known.orElse(null);
  }

  /** Records the fields that the test class which has just ended has set. */
  void addChangesTo(Usage usage) {
    watched.values().forEach(field -> field.addChangeTo(usage));
  }

  /**
   * Such a table fills itself as types are met, and gives a test the same whoever has filled it.
   * The game has one for its components, and libGDX's Json is one. They would tie most tests
   * together.
   */
  private static boolean isTableOfTypes(Field field) {
    boolean hasOwnObjectForEachType =
        field.getGenericType() instanceof ParameterizedType table
            && table.getActualTypeArguments().length == 2
            && table.getActualTypeArguments()[0].getTypeName().startsWith("java.lang.Class<")
            && table.getActualTypeArguments()[1] == field.getDeclaringClass();
    boolean isJson = field.getType().getName().equals("com.badlogic.gdx.utils.Json");
    return Modifier.isFinal(field.getModifiers()) && (hasOwnObjectForEachType || isJson);
  }

  private Watched watch(Field field) {
    Watched wanted = watchAlone(field);
    if (!wanted.isOfGame) {
      for (Field other : field.getDeclaringClass().getFields()) {
        int kind = other.getModifiers();
        if (Modifier.isStatic(kind) && !Modifier.isFinal(kind)) {
          watchAlone(other);
        }
      }
    }
    return wanted;
  }

  private Watched watchAlone(Field field) {
    if (!watched.containsKey(field)) {
      watched.putIfAbsent(field, new Watched(field));
    }
    return watched.get(field);
  }

  private static Optional<Field> find(String name) {
    String[] parts = name.split("\\.");
    try {
      ClassLoader loader = StaticFields.class.getClassLoader();
      Class<?> owner = Class.forName(parts[0].replace('/', '.'), false, loader);
      for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (field.getName().equals(parts[1])) {
            return Optional.of(field).filter(Field::trySetAccessible);
          }
        }
      }
      return Optional.of(owner.getField(parts[1])).filter(Field::trySetAccessible);
    } catch (ReflectiveOperationException | LinkageError unknown) {
      return Optional.empty();
    }
  }
}
