package com.csse3200.game.extensions;

import com.badlogic.gdx.ApplicationAdapter;
import com.badlogic.gdx.Gdx;
import com.badlogic.gdx.backends.headless.HeadlessApplication;
import com.badlogic.gdx.graphics.GL20;
import com.csse3200.game.services.ServiceLocator;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.mockito.Mockito;

/** Gives each test class a libGDX without a window. */
public class GameExtension implements BeforeAllCallback, AfterEachCallback {
  @Override
  public void beforeAll(ExtensionContext context) {
    new HeadlessApplication(new ApplicationAdapter() {});
    Gdx.gl = Mockito.mock(GL20.class);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    ServiceLocator.clear();
  }
}
